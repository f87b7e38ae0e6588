#include "runtime/arena.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "runtime/build.h"
#include "runtime/measure.h"
#include "runtime/plan.h"

enum { SEED = 1, MAX_CALLS = 4096, MAX_ROUNDS = 7, CHECKED_PRODUCTS = 1 << 22 };

static const double BATCH_SECONDS = 0.01;
static const double DUEL_SECONDS = 1;

static void close_sandbox(tw_arena *arena) {
  for (size_t nth = 0; nth < arena->copy_count; nth++) tw_device_data_release(&arena->copies[nth]);
  arena->copy_count = 0;
  tw_context_destroy(arena->context);
  arena->context = NULL;
  tw_sandbox_close(&arena->sandbox);
}

// Enough that operands which nearly fit the cache are not found there. Small ones are, in real
// work too.
static size_t copies_wanted(const tw_arena *arena) {
  uint64_t bytes = 1;
  for (tw_role role = 0; role < TW_ROLE_COUNT; role++) bytes += arena->host.sizes[role];
  const uint64_t wanted = 1 + 2048ULL * arena->parent->profile.cache_kib / bytes;
  return wanted <= TW_MAX_COPIES ? wanted : 1;
}

static tw_status open_sandbox(tw_arena *arena, tw_error *error) {
  if (arena->context) return TW_OK;
  TW_TRY(tw_sandbox_open(arena->parent, &arena->sandbox, error));
  const tw_context_options options = tw_sandbox_options(arena->parent);
  tw_status status = tw_context_create(arena->sandbox.opencl, arena->parent->device, &options,
                                       &arena->context, error);
  for (const size_t wanted = copies_wanted(arena); status == TW_OK && arena->copy_count < wanted;) {
    status = tw_device_data_create(arena->sandbox.queue, &arena->host,
                                   &arena->copies[arena->copy_count], error);
    arena->copy_count += status == TW_OK;
  }
  if (status != TW_OK) close_sandbox(arena);
  return status;
}

tw_status tw_arena_create(const tw_driver *parent, const tw_problem *problem, tw_arena *arena,
                          tw_error *error) {
  *arena = (tw_arena){.parent = parent, .workload = tw_workload_of(problem)};
  tw_problem bare = *problem;
  bare.epilogue_arguments = NULL;  // the tuner has dropped the function that takes them
  // An error bound would hide a dropped step at large k; exact sums do not.
  TW_TRY(tw_host_data_create(&bare, TW_FILL_SMALL_INTEGERS, SEED, &arena->host, error));
  const tw_status status = open_sandbox(arena, error);
  if (status != TW_OK) tw_host_data_release(&arena->host);
  return status;
}

void tw_arena_release(tw_arena *arena) {
  // Releasing anything that a hung kernel uses could hang too.
  if (!arena->hung) close_sandbox(arena);
  tw_host_data_release(&arena->host);
}

static tw_status plan_for(tw_arena *arena, const tw_contender *contender, tw_plan **plan,
                          tw_error *error) {
  TW_TRY(open_sandbox(arena, error));
  return tw_plan_of_kernel(arena->context, &arena->workload, &contender->kernel, plan, error);
}

static tw_status time_batch(const tw_arena *arena, tw_plan *plan, double expected_seconds,
                            double *seconds, tw_error *error) {
  const size_t calls = 1 + (size_t)TW_MIN(BATCH_SECONDS / expected_seconds, MAX_CALLS);
  return tw_measure_seconds(arena->copies, arena->copy_count, plan, calls, seconds, error);
}

static tw_status check_and_time(tw_arena *arena, tw_plan *plan, double rival_seconds,
                                double *seconds, tw_error *error) {
  tw_device_data *data = &arena->copies[0];
  data->timeout_seconds = rival_seconds > 0 ? 30 + 100 * rival_seconds : 0;
  const size_t samples = TW_MAX(64, TW_MIN(CHECKED_PRODUCTS / arena->workload.k, 4096));
  double relative_error = 0;
  const tw_status status = tw_measure_error(data, plan, samples, &relative_error, error);
  arena->hung = data->timed_out;
  TW_TRY(status);
  TW_TRY(tw_measure_seconds(data, 1, plan, 1, seconds, error));
  if (*seconds > 10 * BATCH_SECONDS) return TW_OK;
  // The best of two, as a hiccup can only slow a batch down.
  double again = 0;
  TW_TRY(time_batch(arena, plan, *seconds, seconds, error));
  TW_TRY(time_batch(arena, plan, *seconds, &again, error));
  *seconds = TW_MIN(*seconds, again);
  return TW_OK;
}

tw_status tw_arena_enter(tw_arena *arena, tw_contender *contender, double rival_seconds,
                         tw_error *error) {
  tw_plan *plan = NULL;
  tw_status status = plan_for(arena, contender, &plan, error);
  if (status == TW_OK) {
    status = check_and_time(arena, plan, rival_seconds, &contender->seconds, error);
  }
  if (arena->hung) return status;
  tw_plan_destroy(plan);
  // A kernel that went wrong may have spoilt the context, or the operands.
  if (status == TW_WRONG_RESULT || (status != TW_OK && !tw_is_refusal(status)))
    close_sandbox(arena);
  return status;
}

static int ascending(const void *left, const void *right) {
  const double a = *(const double *)left;
  const double b = *(const double *)right;
  return (a > b) - (a < b);
}

tw_status tw_arena_duel(tw_arena *arena, const tw_contender *holder, const tw_contender *challenger,
                        double *ratio, tw_error *error) {
  tw_plan *plans[2] = {NULL, NULL};
  tw_status status = plan_for(arena, holder, &plans[0], error);
  if (status == TW_OK) status = plan_for(arena, challenger, &plans[1], error);
  const size_t rounds = (size_t)TW_MIN(DUEL_SECONDS / holder->seconds / 2, MAX_ROUNDS) | 1;
  double ratios[MAX_ROUNDS] = {0};
  for (size_t round = 0; round < rounds && status == TW_OK; round++) {
    double seconds[2] = {1, 1};
    for (size_t turn = 0; turn < 2 && status == TW_OK; turn++) {
      const size_t side = (turn + round) % 2;
      status = time_batch(arena, plans[side], holder->seconds, &seconds[side], error);
    }
    ratios[round] = seconds[1] / seconds[0];
  }
  tw_plan_destroy(plans[0]);
  tw_plan_destroy(plans[1]);
  qsort(ratios, rounds, sizeof *ratios, ascending);
  *ratio = ratios[rounds / 2];
  return status;
}
