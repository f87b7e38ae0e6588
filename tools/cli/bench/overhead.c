// What the library costs the host: the time to a first result, and a warm call beside a bare
// clEnqueueNDRangeKernel of the same kernel.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include <tilewright/binding.h>

#include "bench/bench.h"
#include "common/fail.h"
#include "options/wording.h"
#include "platform/clock.h"

enum { TURNS = 101, CALLS_PER_TURN = 16, DEFAULT_EXTENT = 64 };

typedef struct trial {
  session on;  // with a tw_context that has done nothing yet
  tw_reference *data;
  operands operands;
  tw_problem problem;

  tw_binding *bare;
  void *workspace;
} trial;

typedef tw_status enqueue_function(const trial *run, tw_error *error);

static tw_status enqueue_by_library(const trial *run, tw_error *error) {
  return tw_matmul(run->on.context, run->on.queue, &run->problem, 0, NULL, NULL, error);
}

static tw_status enqueue_bare(const trial *run, tw_error *error) {
  const tw_launch *launch = NULL;
  cl_kernel kernel = NULL;
  for (size_t nth = 0; (launch = tw_binding_launch(run->bare, nth, &kernel)); nth++) {
    TRY(CALL_CL(error, clEnqueueNDRangeKernel(run->on.queue, kernel, 2, NULL, launch->global_size,
                                              launch->local_size, 0, NULL, NULL)));
  }
  return TW_OK;
}

static tw_status build_bare(trial *run, tw_error *error) {
  tw_plan *plan = NULL;
  TRY(tw_plan_create(run->on.context, &run->problem, &plan, error));
  const size_t workspace_bytes = tw_plan_workspace_size(plan);
  tw_plan_destroy(plan);
  if (workspace_bytes) TRY(OPENCL_MEMORY.create(&run->on, workspace_bytes, &run->workspace, error));
  tw_problem problem = run->problem;
  problem.workspace = run->workspace;
  return tw_binding_create(run->on.context, &problem, &run->bare, error);
}

// The clock stops before the wait, so that only the host's part counts.
static tw_status time_enqueues(const trial *run, enqueue_function *enqueue, double *microseconds,
                               tw_error *error) {
  const double start = tw_now();
  for (int call = 0; call < CALLS_PER_TURN; call++) TRY(enqueue(run, error));
  *microseconds = 1e6 * (tw_now() - start) / CALLS_PER_TURN;
  return OPENCL_MEMORY.finish(&run->on, error);
}

static tw_status time_first_result(trial *run, const options *given, double *milliseconds,
                                   tw_error *error) {
  const tw_context_options settings = context_options(given);
  const double start = tw_now();
  TRY(tw_context_create(run->on.opencl, run->on.device, &settings, &run->on.context, error));
  TRY(enqueue_by_library(run, error));
  TRY(OPENCL_MEMORY.finish(&run->on, error));
  *milliseconds = 1e3 * (tw_now() - start);
  return TW_OK;
}

static tw_status measure(trial *run, const options *given, tw_error *error) {
  problem_spec spec = given->spec;
  if (!spec.m) spec.m = spec.n = spec.k = DEFAULT_EXTENT;
  const tw_problem problem = spec_problem(&spec, 0);
  TRY(check_fits(&run->on, &problem, error));
  TRY(tw_reference_create(&problem, TW_FILL_RANDOM, BENCH_SEED, &run->data, error));
  TRY(operands_create(&run->on, &OPENCL_MEMORY, run->data, 1, &run->operands, error));
  run->problem = operands_problem(&run->operands, 0);
  run->problem.config = problem.config;

  double first = 0, relative_error = NAN;
  TRY(time_first_result(run, given, &first, error));
  TRY(operands_check(&run->operands, 0, &relative_error, error));
  tw_cache_stats stats = {.struct_size = sizeof stats};
  TRY(tw_context_cache_stats(run->on.context, &stats, error));

  double library[TURNS], bare[TURNS];
  TRY(build_bare(run, error));
  TRY(operands_reset_result(&run->operands, 0, error));
  TRY(time_enqueues(run, enqueue_bare, &bare[0], error));
  TRY(operands_check(&run->operands, 0, &relative_error, error));
  for (int turn = 0; turn < TURNS; turn++) {
    TRY(time_enqueues(run, enqueue_by_library, &library[turn], error));
    TRY(time_enqueues(run, enqueue_bare, &bare[turn], error));
  }
  const double warm = quantile(library, TURNS, 0.5), enqueue = quantile(bare, TURNS, 0.5);
  if (given->json) {
    printf("{\"first_result_ms\": %.2f, \"compiles\": %" PRIu64
           ", \"warm_call_us\": %.2f, \"bare_enqueue_us\": %.2f}\n",
           first, stats.misses, warm, enqueue);
  } else {
    printf("First result: %.1f ms beyond creating the OpenCL context, %s\n", first,
           stats.misses ? "with a cold cache (run this again)" : "with a warm cache");
    printf("Warm call: %.2f us on the host, against %.2f us for the bare enqueue\n", warm, enqueue);
  }
  return TW_OK;
}

tw_status bench_overhead(const session *on, const options *given, tw_error *error) {
  trial run = {.on = *on};
  run.on.context = NULL;
  const tw_status status = measure(&run, given, error);
  operands_release(&run.operands);
  tw_binding_destroy(run.bare);
  if (run.workspace) clReleaseMemObject(run.workspace);
  tw_reference_destroy(run.data);
  tw_context_destroy(run.on.context);
  return in_option_words(status, &given->spec, error);
}
