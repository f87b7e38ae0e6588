// What the library costs the host: the time to a first result, and a warm call beside a bare
// clEnqueueNDRangeKernel of the same kernel.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "bench.h"
#include "runtime/context.h"
#include "runtime/plan.h"

enum { TURNS = 101, CALLS_PER_TURN = 16, DEFAULT_EXTENT = 64 };

typedef struct trial {
  session on;  // with a tw_context that has done nothing yet
  tw_host_data data;
  operands operands;
  tw_problem problem;

  tw_source source;
  tw_geometry geometry;
  tw_executable bare;
  void *workspace;
} trial;

typedef tw_status enqueue_function(const trial *run, tw_error *error);

static tw_status enqueue_by_library(const trial *run, tw_error *error) {
  return tw_matmul(run->on.context, run->on.queue, &run->problem, 0, NULL, NULL, error);
}

static tw_status enqueue_bare(const trial *run, tw_error *error) {
  cl_int code = CL_SUCCESS;
  for (size_t nth = 0; nth < run->geometry.launch_count && !code; nth++) {
    const tw_launch *launch = &run->geometry.launches[nth];
    code = clEnqueueNDRangeKernel(run->on.queue, run->bare.entries[nth], 2, NULL,
                                  launch->global_size, launch->local_size, 0, NULL, NULL);
  }
  return tw_opencl_status(error, code, "clEnqueueNDRangeKernel");
}

static tw_status build_bare(trial *run, tw_error *error) {
  tw_plan *plan = NULL;
  TW_TRY(tw_plan_create(run->on.context, &run->problem, &plan, error));
  const tw_kernel kernel = *tw_plan_kernel(plan);
  tw_plan_destroy(plan);
  TW_TRY(tw_source_generate(&kernel, NULL, &run->source, error));
  TW_TRY(tw_executable_build(&run->on.context->driver, &kernel, &run->source, &run->bare, NULL,
                             error));

  tw_problem resolved;
  TW_TRY(tw_problem_resolve(&run->problem, &resolved, error));
  const tw_workload workload = tw_workload_of(&resolved);
  TW_TRY(tw_geometry_of(&kernel, &workload, &run->geometry, error));
  if (run->geometry.workspace_bytes) {
    TW_TRY(OPENCL_MEMORY.create(&run->on, run->geometry.workspace_bytes, &run->workspace, error));
  }
  resolved.workspace = run->workspace;
  // One ordinary launch leaves the arguments set for all the bare ones.
  tw_arguments arguments;
  tw_arguments_pack(&kernel, &run->geometry, &resolved, &arguments);
  const tw_submission submission = {.queue = run->on.queue, .in_order = true};
  return tw_executable_launch(&run->bare, &run->geometry, &arguments, &submission, NULL, error);
}

// The clock stops before the wait, so that only the host's part counts.
static tw_status time_enqueues(const trial *run, enqueue_function *enqueue, double *microseconds,
                               tw_error *error) {
  const double start = tw_now();
  for (int call = 0; call < CALLS_PER_TURN; call++) TW_TRY(enqueue(run, error));
  *microseconds = 1e6 * (tw_now() - start) / CALLS_PER_TURN;
  return OPENCL_MEMORY.finish(&run->on, error);
}

static tw_status time_first_result(trial *run, const options *given, double *milliseconds,
                                   tw_error *error) {
  const tw_context_options settings = context_options(given);
  const double start = tw_now();
  TW_TRY(tw_context_create(run->on.opencl, run->on.device, &settings, &run->on.context, error));
  TW_TRY(enqueue_by_library(run, error));
  TW_TRY(OPENCL_MEMORY.finish(&run->on, error));
  *milliseconds = 1e3 * (tw_now() - start);
  return TW_OK;
}

static tw_status measure(trial *run, const options *given, tw_error *error) {
  problem_spec spec = given->spec;
  if (!spec.m) spec.m = spec.n = spec.k = DEFAULT_EXTENT;
  const tw_problem problem = spec_problem(&spec, 0);
  TW_TRY(check_fits(&run->on, &problem, error));
  TW_TRY(tw_host_data_create(&problem, TW_FILL_RANDOM, BENCH_SEED, &run->data, error));
  TW_TRY(operands_create(&run->on, &OPENCL_MEMORY, &run->data, 1, &run->operands, error));
  run->problem = operands_problem(&run->operands, 0);
  run->problem.config = problem.config;

  double first = 0, relative_error = NAN;
  TW_TRY(time_first_result(run, given, &first, error));
  TW_TRY(operands_check(&run->operands, 0, &relative_error, error));
  tw_cache_stats stats = {.struct_size = sizeof stats};
  TW_TRY(tw_context_cache_stats(run->on.context, &stats, error));

  double library[TURNS], bare[TURNS];
  TW_TRY(build_bare(run, error));
  TW_TRY(operands_reset_result(&run->operands, 0, error));
  TW_TRY(time_enqueues(run, enqueue_bare, &bare[0], error));
  TW_TRY(operands_check(&run->operands, 0, &relative_error, error));
  for (int turn = 0; turn < TURNS; turn++) {
    TW_TRY(time_enqueues(run, enqueue_by_library, &library[turn], error));
    TW_TRY(time_enqueues(run, enqueue_bare, &bare[turn], error));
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
  tw_executable_release(&run.bare);
  if (run.workspace) clReleaseMemObject(run.workspace);
  free(run.source.text);
  tw_host_data_release(&run.data);
  tw_context_destroy(run.on.context);
  return status;
}
