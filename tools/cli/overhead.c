// What the library costs the host: the time to a first result, and a warm call beside a bare
// clEnqueueNDRangeKernel of the same kernel.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "bench.h"
#include "generate/launch.h"
#include "generate/source.h"

enum { TURNS = 101, CALLS_PER_TURN = 16, DEFAULT_EXTENT = 64 };

typedef struct trial {
  session on;  // with a tw_context that has done nothing yet
  tw_host_data data;
  operands operands;
  tw_problem problem;

  tw_source source;
  tw_geometry geometry;
  cl_program program;
  cl_kernel kernels[TW_MAX_LAUNCHES];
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
    code = clEnqueueNDRangeKernel(run->on.queue, run->kernels[nth], 2, NULL, launch->global_size,
                                  launch->local_size, 0, NULL, NULL);
  }
  return opencl_status(code, "launch the bare kernel", error);
}

static tw_status retarget(trial *run, tw_error *error) {
  size_t size = 0;
  cl_int code = clGetProgramInfo(run->program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
  char *ptx = calloc(size + 1, 1);
  if (!ptx) return TW_NO_MEMORY(error);
  if (!code) code = clGetProgramInfo(run->program, CL_PROGRAM_BINARIES, sizeof ptx, &ptx, NULL);
  tw_text binary = {0};
  const tw_status status = code ? TW_OK : tw_retarget_ptx(ptx, size, &binary, error);
  if (!code && status == TW_OK) {
    const unsigned char *bytes = (const unsigned char *)binary.data;
    size = binary.length + 1;
    clReleaseProgram(run->program);
    run->program =
        clCreateProgramWithBinary(run->on.opencl, 1, &run->on.device, &size, &bytes, NULL, &code);
    if (!code) code = clBuildProgram(run->program, 1, &run->on.device, "", NULL, NULL);
  }
  free(binary.data);
  free(ptx);
  return code ? opencl_status(code, "retarget the bare kernel", error) : status;
}

static tw_status build_bare(trial *run, tw_error *error) {
  tw_plan *plan = NULL;
  tw_pins pins;
  TW_TRY(tw_plan_create(run->on.context, &run->problem, &plan, error));
  const tw_status parsed = tw_config_parse(tw_plan_config(plan), &pins, error);
  tw_plan_destroy(plan);
  TW_TRY(parsed);
  tw_problem resolved;
  TW_TRY(tw_problem_resolve(&run->problem, &resolved, error));
  const tw_workload workload = tw_workload_of(&resolved);
  tw_kernel kernel;
  TW_TRY(tw_kernel_derive(&workload.signature, &pins.value, run->on.profile, &kernel, error));
  TW_TRY(tw_source_generate(&kernel, NULL, &run->source, error));
  TW_TRY(tw_geometry_of(&kernel, &workload, &run->geometry, error));
  if (run->geometry.workspace_bytes) {
    TW_TRY(OPENCL_MEMORY.create(&run->on, run->geometry.workspace_bytes, &run->workspace, error));
  }

  cl_int code = CL_SUCCESS;
  const char *text = run->source.text;
  run->program = clCreateProgramWithSource(run->on.opencl, 1, &text, NULL, &code);
  if (!code)
    code = clBuildProgram(run->program, 1, &run->on.device, run->source.options, NULL, NULL);
  if (!code && run->source.needs_retarget) TW_TRY(retarget(run, error));
  resolved.workspace = run->workspace;
  tw_arguments arguments;
  tw_arguments_pack(&kernel, &run->geometry, &resolved, &arguments);
  for (size_t nth = 0; nth < run->geometry.launch_count && !code; nth++) {
    run->kernels[nth] =
        clCreateKernel(run->program, run->geometry.launches[nth].kernel_name, &code);
    for (cl_uint place = 0; place < arguments.count && !code; place++) {
      code = clSetKernelArg(run->kernels[nth], place, arguments.list[place].size,
                            arguments.list[place].value);
    }
  }
  return opencl_status(code, "build the bare kernel", error);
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
  const double warm = quantile(library, TURNS, 0.5), floor = quantile(bare, TURNS, 0.5);
  if (given->json) {
    printf("{\"first_result_ms\": %.2f, \"compiles\": %" PRIu64
           ", \"warm_call_us\": %.2f, \"bare_enqueue_us\": %.2f}\n",
           first, stats.misses, warm, floor);
  } else {
    printf("First result: %.1f ms beyond creating the OpenCL context, %s\n", first,
           stats.misses ? "with a cold cache (run this again)" : "with a warm cache");
    printf("Warm call: %.2f us on the host, %+.2f us beside a bare enqueue\n", warm, warm - floor);
  }
  return TW_OK;
}

tw_status bench_overhead(const session *on, const options *given, tw_error *error) {
  trial run = {.on = *on};
  run.on.context = NULL;
  const tw_status status = measure(&run, given, error);
  operands_release(&run.operands);
  for (size_t nth = 0; nth < TW_MAX_LAUNCHES; nth++) {
    if (run.kernels[nth]) clReleaseKernel(run.kernels[nth]);
  }
  if (run.program) clReleaseProgram(run.program);
  if (run.workspace) clReleaseMemObject(run.workspace);
  free(run.source.text);
  tw_host_data_release(&run.data);
  tw_context_destroy(run.on.context);
  return status;
}
