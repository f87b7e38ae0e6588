// A fair draw would keep the planes nearly in step, and hide most races. So planes have ranks, the
// highest that can go on does, and the ranks are drawn afresh now and then. Errands have ranks too:
// at the lowest, a copy lands only when nothing else can happen.
#include "units.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { BARRIERS = 16 };
enum { STACK_BYTES = 32768, MAX_ERRANDS = 16384 };
enum { ERRANDS_IN_ORDER = MAX_PLANES, OTHER_ERRANDS, PARTIES };

typedef struct {
  ucontext_t context;
  const unsigned *awaited;  // it sleeps until this differs from `seen`
  unsigned seen, errands_in_order;
  bool is_done;
} coroutine;

typedef struct {
  unsigned present, meetings;
} meeting_place;

typedef struct {
  errand list[MAX_ERRANDS];  // the oldest first
  unsigned count;
} errand_queue;

static coroutine units[MAX_UNITS];
static char stacks[MAX_UNITS][STACK_BYTES];
static errand_queue queues[PARTIES - MAX_PLANES];
static meeting_place planes[MAX_PLANES], barriers[BARRIERS];
static ucontext_t scheduler;
static void (*unit_body)(unsigned unit);
static unsigned unit_count, running;
static uint64_t run_seed, dice;

_Noreturn void fault(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  printf("seed %llu, unit %u: ", (unsigned long long)run_seed, running);
  vprintf(format, arguments);  // NOLINT(clang-analyzer-valist.Uninitialized)
  printf("\n");
  va_end(arguments);
  exit(1);
}

static unsigned draw(unsigned limit) {
  dice = dice * 6364136223846793005U + 1442695040888963407U;
  return (unsigned)(dice >> 33) % limit;
}

unsigned this_unit(void) { return running; }

void let_others_run(void) { swapcontext(&units[running].context, &scheduler); }

void await_change(const unsigned *value) {
  units[running].awaited = value;
  units[running].seen = *value;
  let_others_run();
  units[running].awaited = NULL;
}

static void meet(meeting_place *place, unsigned count, bool waits) {
  if (++place->present < count) {
    if (waits) await_change(&place->meetings);
  } else {
    place->present = 0;
    place->meetings++;
  }
}

void meet_plane(void) { meet(&planes[running / PLANE_UNITS], PLANE_UNITS, true); }

void meet_units(unsigned barrier, unsigned count, bool waits) {
  meet(&barriers[barrier], count, waits);
}

void start_errand(errand started) {
  errand_queue *queue = &queues[!started.is_in_order];
  if (queue->count == MAX_ERRANDS) fault("too many copies are under way");
  started.unit = running;
  queue->list[queue->count++] = started;
  units[running].errands_in_order += started.is_in_order;
}

void await_errands_in_order(void) {
  while (units[running].errands_in_order) await_change(&units[running].errands_in_order);
}

static bool end_an_errand(errand_queue *queue) {
  if (!queue->count) return false;
  const errand *drawn = &queue->list[draw(queue->count)];
  errand *next = queue->list;
  while (next != drawn && !(drawn->is_in_order && next->unit == drawn->unit)) next++;
  const errand ended = *next;
  memmove(next, next + 1, (size_t)(&queue->list[--queue->count] - next) * sizeof *next);
  running = ended.unit;
  units[running].errands_in_order -= ended.is_in_order;
  ended.finish(&ended);
  return true;
}

static bool run_a_lane(unsigned plane) {
  if (plane * PLANE_UNITS >= unit_count) return false;
  const unsigned first = draw(PLANE_UNITS);
  for (unsigned nth = 0; nth < PLANE_UNITS; nth++) {
    const unsigned unit = plane * PLANE_UNITS + (first + nth) % PLANE_UNITS;
    const coroutine *lane = &units[unit];
    if (lane->is_done || (lane->awaited && *lane->awaited == lane->seen)) continue;
    running = unit;
    swapcontext(&scheduler, &lane->context);
    return true;
  }
  return false;
}

static bool take_a_turn(const unsigned ranking[PARTIES]) {
  for (const unsigned *party = ranking; party < ranking + PARTIES; party++) {
    if (*party < MAX_PLANES ? run_a_lane(*party) : end_an_errand(&queues[*party - MAX_PLANES]))
      return true;
  }
  return false;
}

static void draw_ranks(unsigned ranking[PARTIES]) {
  for (unsigned party = 0; party < PARTIES; party++) {
    const unsigned rank = draw(party + 1);
    ranking[party] = ranking[rank];
    ranking[rank] = party;
  }
}

static void live(void) {
  unit_body(running);
  if (units[running].errands_in_order) fault("it ends while its copies are under way");
  units[running].is_done = true;
}

static void create_unit(unsigned unit) {
  units[unit] = (coroutine){0};
  ucontext_t *context = &units[unit].context;
  getcontext(context);
  context->uc_stack = (stack_t){.ss_sp = stacks[unit], .ss_size = STACK_BYTES};
  context->uc_link = &scheduler;
  makecontext(context, live, 0);
}

void run_units(unsigned count, void (*body)(unsigned unit), uint64_t seed) {
  if (count > MAX_UNITS) fault("the model has no room for %u units", count);
  unit_count = count;
  unit_body = body;
  dice = run_seed = seed;
  for (unsigned unit = 0; unit < count; unit++) create_unit(unit);
  const unsigned turns_between_draws = 16U << (seed % 4 * 3);
  unsigned ranking[PARTIES] = {0};
  draw_ranks(ranking);
  while (take_a_turn(ranking)) {
    if (draw(turns_between_draws) == 0) draw_ranks(ranking);
  }
  for (running = 0; running < count; running++) {
    if (!units[running].is_done) fault("deadlock");
  }
}
