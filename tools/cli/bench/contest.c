#include "bench/contest.h"

#include <math.h>
#include <stdlib.h>

#include "common/fail.h"
#include "common/numbers.h"
#include "platform/clock.h"

enum {
  MIN_TURNS = 7,
  MAX_CALLS_PER_TURN = 1 << 16,
  MANY_COPIES = 48,
  MANY_CACHES = 24,
  FAR_BEHIND = 3,  // a peer this many times slower than the best needs no fine measurement
};
static const double GPU_SECONDS = 0.25;  // a busy GPU takes a while to settle at its power limit
static const double CPU_SECONDS = 0.2;
// More time buys more turns, not longer ones.
static const double LONGEST_GPU_TURN_SECONDS = 0.01;
static const double LONGEST_CPU_TURN_SECONDS = 0.05;

static int compare_doubles(const void *left, const void *right) {
  const double difference = *(const double *)left - *(const double *)right;
  return (difference > 0) - (difference < 0);
}

double quantile(double *values, size_t count, double fraction) {
  qsort(values, count, sizeof *values, compare_doubles);
  const double place = fraction * (double)(count - 1);
  const size_t below = (size_t)place;
  const double step = values[MIN(below + 1, count - 1)] - values[below];
  return values[below] + step * (place - (double)below);
}

size_t uncached_bytes(const tw_profile_info *device) {
  // Some GPU drivers report their first cache in place of their last.
  const size_t least_cache = (size_t)(device->is_cpu ? 8 : 64) << 20;
  return 4 * MAX((size_t)device->cache_bytes, least_cache);
}

size_t contest_copies(const tw_profile_info *device, const tw_reference *data) {
  return contest_copies_of(device, tw_reference_problem(data), operands_footprint(data));
}

size_t contest_copies_of(const tw_profile_info *device, const tw_problem *problem,
                         size_t footprint) {
  const double products =
      problem->groups ? 1 : (double)problem->batch[0] * (double)problem->batch[1];
  const double flops = (is_complex(problem->a.dtype) ? 8.0 : 2.0) * (double)problem->m *
                       (double)problem->n * (double)problem->k * products;
  // The flops a byte below which memory sets the pace, for a device of that kind.
  const bool on_matrix_hardware =
      step_bytes(problem->a.dtype) < 4 || problem->precision != TW_PRECISION_FULL;
  const double balance = !device->is_cpu && on_matrix_hardware ? 256 : 24;
  if (flops > balance * (double)footprint) return 1;
  // A kernel may have a GPU's cache drop its largest operand first, and so keep all of the others.
  const size_t many =
      device->is_cpu ? 0 : MIN(MANY_COPIES, MANY_CACHES * device->cache_bytes / footprint);
  return MAX(CEIL_DIV(uncached_bytes(device), footprint), many);
}

// A CPU library's threads spin for a while after a call, and would slow the next contestant.
static void let_threads_go_idle(void) {
  for (int naps = 0; naps < 50; naps++) {
    const double before = tw_processor_time();
    tw_sleep(0.012);
    if (tw_processor_time() - before < 1e-3) return;
  }
}

static tw_status time_calls(contestant *each, size_t calls, double *seconds_per_call) {
  const operands *held = each->operands;
  const double start = tw_now();
  for (size_t call = 0; call < calls; call++) {
    TRY(each->call(each, (*each->next_copy)++ % held->copies, &each->failure));
  }
  TRY(held->memory->finish(held->on, &each->failure));
  *seconds_per_call = (tw_now() - start) / (double)calls;
  return TW_OK;
}

// Finds how many calls fill a turn. The first call may compile, so it counts for nothing.
static tw_status warm_up(contestant *each, double turn_seconds) {
  TRY(time_calls(each, 1, &each->seconds));
  for (size_t calls = 1; calls <= MAX_CALLS_PER_TURN; calls *= 4) {
    TRY(time_calls(each, calls, &each->seconds));
    if (each->seconds * (double)calls >= turn_seconds / 4) break;
  }
  each->calls_per_turn = (size_t)fmin(ceil(turn_seconds / each->seconds), MAX_CALLS_PER_TURN);
  return TW_OK;
}

static tw_status take_turn(contestant *each, size_t turn, double turn_seconds) {
  const operands *held = each->operands;
  const bool is_last = turn + 1 == each->turns;
  // An untimed call takes the cost of waking threads, or of the GPU changing contexts.
  const size_t waking_calls = each->seconds < 2 * turn_seconds ? 1 : 0;
  const size_t last_copy =
      (*each->next_copy + waking_calls + each->calls_per_turn - 1) % held->copies;
  if (is_last) TRY(operands_reset_result(held, last_copy, &each->failure));
  if (held->on->info.is_cpu) let_threads_go_idle();
  if (waking_calls) TRY(time_calls(each, waking_calls, &each->samples[turn]));
  TRY(time_calls(each, each->calls_per_turn, &each->samples[turn]));
  if (!is_last) return TW_OK;
  each->seconds = quantile(each->samples, each->turns, 0.5);
  each->spread =
      (quantile(each->samples, each->turns, 0.75) - quantile(each->samples, each->turns, 0.25)) /
      each->seconds;
  return operands_check(held, last_copy, &each->relative_error, &each->failure);
}

void contest_run(const session *on, contestant *field, size_t count, double seconds) {
  if (!seconds) seconds = on->info.is_cpu ? CPU_SECONDS : GPU_SECONDS;
  const double longest = on->info.is_cpu ? LONGEST_CPU_TURN_SECONDS : LONGEST_GPU_TURN_SECONDS;
  const size_t turns = (size_t)fmax(fmin(seconds / longest, MAX_TURNS), MIN_TURNS);
  const double turn_seconds = seconds / (double)turns;
  double best = INFINITY;
  for (contestant *each = field; each < field + count; each++) {
    each->relative_error = NAN;
    if (each->failure.status != TW_OK) continue;
    if (on->info.is_cpu) let_threads_go_idle();
    if (warm_up(each, turn_seconds) == TW_OK) best = fmin(best, each->seconds);
  }
  for (contestant *each = field; each < field + count; each++) {
    const bool far_behind = each->is_peer && each->seconds > FAR_BEHIND * best;
    each->turns =
        far_behind ? (size_t)fmax(fmin(2 * seconds / each->seconds, (double)turns), 1) : turns;
  }
  for (size_t turn = 0; turn < turns; turn++) {
    for (size_t nth = 0; nth < count; nth++) {
      contestant *each = &field[turn % 2 ? count - 1 - nth : nth];
      if (each->failure.status == TW_OK && turn < each->turns) take_turn(each, turn, turn_seconds);
    }
  }
}
