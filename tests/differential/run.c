#include "run.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "call.h"
#include "config.h"
#include "harness.h"
#include "judge.h"
#include "runtime/plan.h"
#include "scratch.h"
#include "select/cost.h"
#include "values.h"

// So many failures of a kernel are printed, and the rest only counted.
enum { PRINTED_FAILURES = 2 };

enum { AMPLE_BYTES = 64 << 20 };

typedef struct kernel_run {
  const runner *owner;
  const subject *kernel;
  uint64_t nth;
  tw_context *context;
  tw_plan *plan;
  tw_text report;  // printed in one piece, as other processes print too
  size_t failures;
  bool driver_failed;
  tw_error warning;
} kernel_run;

subject prepare_kernel(const runner *self, uint64_t nth) {
  subject kernel = draw_subject(self->settings.seed, nth);
  cl_device_type type = 0;
  cl_device_fp_config singles = 0;
  clGetDeviceInfo(self->device.id, CL_DEVICE_TYPE, sizeof type, &type, NULL);
  clGetDeviceInfo(self->device.id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof singles, &singles, NULL);
  // llvmpipe may pose as one, but has neither the speed nor the loops for its shapes.
  kernel.on_gpu = type & CL_DEVICE_TYPE_GPU && !getenv("TILEWRIGHT_ALLOW_LLVMPIPE");
  kernel.flushes_subnormals = !(singles & CL_FP_DENORM);
  // A GPU's large shapes would take a million launches.
  if (kernel.on_gpu) kernel.scratch_bytes *= 16;
  host_case first;
  lay_out_case(&kernel, 0, &first);
  self->counts->refused_keys += draw_config(&kernel, &first, self->profile);
  host_case_release(&first);
  return kernel;
}

static void fail(kernel_run *run, uint64_t nth_case, const tw_error *error) {
  run->driver_failed |= error->status == TW_OPENCL_FAILED;
  const run_settings *settings = &run->owner->settings;
  if (run->failures++ >= PRINTED_FAILURES && !settings->verbose) return;
  tw_text_printf(&run->report,
                 "  FAILED: %s\n  replay: %s%s --seed %" PRIu64 " --kernel %" PRIu64
                 " --case %" PRIu64 "\n",
                 error->message, run->kernel->on_gpu ? "TILEWRIGHT_TEST_DEVICE=gpu " : "",
                 settings->program, settings->seed, run->nth, nth_case);
}

// A warning tells of a fallback, which could hide a broken kernel. But a tuning entry may be passed
// over.
static void keep_warning(void *user, tw_log_level level, const char *message) {
  kernel_run *run = user;
  if (run->owner->settings.verbose) tw_text_printf(&run->report, "  log: %s\n", message);
  if (level == TW_LOG_WARNING && !strstr(message, run->owner->tuning_file))
    tw_describe(&run->warning, TW_WRONG_RESULT, "the library warns: %s", message);
}

static tw_status open_plan(kernel_run *run, const host_case *first, tw_error *error) {
  const runner *owner = run->owner;
  const subject *kernel = run->kernel;
  if (*kernel->tuned) {
    tw_text file = {0};
    format_tuning_file(kernel, first, owner->profile, &file);
    scratch_write(owner->tuning_file, file.data, file.length);
    free(file.data);
  }
  // A GPU's cache spares each context the checks of its features, but PoCL would compile twice.
  const tw_context_options options = {sizeof options,
                                      .cache_dir = owner->cache_dir,
                                      .tuning_file = owner->tuning_file,
                                      .no_disk_cache = !kernel->on_gpu,
                                      .no_tuning_file = !*kernel->tuned,
                                      .portable_only = kernel->portable_only,
                                      .log = keep_warning,
                                      .log_user = run,
                                      .scratch_bytes = kernel->scratch_bytes};
  TW_TRY(tw_context_create(owner->device.opencl, owner->device.id, &options, &run->context, error));
  tw_problem problem = first->spec.problem;
  problem.config = kernel->pins;
  return tw_plan_create(run->context, &problem, &run->plan, error);
}

static void count_kernel(const kernel_run *run) {
  tally *counts = run->owner->counts;
  const char *config = tw_plan_config(run->plan);
  counts->kernels++;
  counts->matrix_kernels +=
      strstr(config, "mma") || strstr(config, "mfma") || strstr(config, "dpas");
  counts->split_kernels += !config_has(config, "split_k=0");
  counts->packing_kernels += strstr(config, "pack=on") != NULL;
  counts->kernels_along_k += !config_has(config, "partitions_k=1");
  counts->kernels_in_turns += !config_has(config, "consumers=1");
  counts->entries += *run->kernel->tuned != '\0';
  counts->entries_followed += strcmp(config, run->kernel->tuned) == 0;
}

// The first case is an ordinary call. The plan then keeps the others on the same kernel.
static tw_status call(const kernel_run *run, const device_case *buffers, uint64_t nth,
                      size_t workspace_bytes, tw_error *error) {
  const test_device *device = &run->owner->device;
  tw_problem problem = buffers->problem;
  problem.config = run->kernel->pins;
  if (workspace_bytes)
    problem.workspace = clCreateBuffer(device->opencl, 0, workspace_bytes, NULL, NULL);
  const tw_status status =
      nth == 0 ? tw_matmul(run->context, device->queue, &problem, 0, NULL, NULL, error)
               : tw_plan_run(run->plan, device->queue, &problem, 0, NULL, NULL, error);
  if (problem.workspace) clReleaseMemObject(problem.workspace);
  return status;
}

// Of the plan's kernel; all zero for a problem that it cannot take.
static tw_geometry geometry_within(const kernel_run *run, const tw_problem *problem, size_t limit) {
  tw_problem resolved;
  if (tw_problem_resolve(problem, &resolved, NULL) != TW_OK) return (tw_geometry){0};
  const tw_workload workload = tw_workload_of(&resolved);
  tw_geometry geometry;
  const tw_status status =
      tw_geometry_within(tw_plan_kernel(run->plan), &workload, limit, &geometry, NULL);
  return status == TW_OK ? geometry : (tw_geometry){0};
}

// Every other case brings a workspace that is too small for whole copies, where panels can do with
// one. 0 stands for none.
static size_t short_workspace(const kernel_run *run, const tw_problem *problem, uint64_t nth) {
  if (nth % 2 == 0) return 0;
  const size_t whole = geometry_within(run, problem, SIZE_MAX).workspace_bytes;
  const tw_geometry cut = geometry_within(run, problem, whole / (2 + nth % 3));
  return cut.panels.count > 1 ? cut.workspace_bytes : 0;
}

// Where pinned keys need more than a small pool, this does as the refusal says.
static tw_status call_with_room(const kernel_run *run, const device_case *buffers, uint64_t nth,
                                tw_error *error) {
  const size_t bytes = short_workspace(run, &buffers->problem, nth);
  const tw_status status = call(run, buffers, nth, bytes, error);
  run->owner->counts->cases_in_panels += status == TW_OK && bytes > 0;
  const bool lacks_scratch = (status == TW_OUT_OF_MEMORY || status == TW_INVALID_ARGUMENT) &&
                             strstr(error->message, "workspace");
  if (!lacks_scratch || bytes || !run->kernel->scratch_bytes || !*run->kernel->pins) return status;
  TW_TRY(device_case_verify_untouched(buffers, error));
  return call(run, buffers, nth, AMPLE_BYTES, error);
}

static tw_status call_and_judge(kernel_run *run, const device_case *buffers, uint64_t nth,
                                tw_error *error) {
  tally *counts = run->owner->counts;
  tw_status status = call_with_room(run, buffers, nth, error);
  // A kernel that is pinned or tuned may need more scratch, or have a limit, that a shape exceeds.
  const bool is_chosen = *run->kernel->pins || *run->kernel->tuned;
  if (is_chosen && status >= TW_INVALID_ARGUMENT && status <= TW_OUT_OF_MEMORY) {
    counts->refused_cases++;
    if (run->owner->settings.verbose)
      tw_text_printf(&run->report, "  refused: %s\n", error->message);
    return device_case_verify_untouched(buffers, error);
  }
  TW_TRY(status);
  const host_case *host = buffers->host;
  uint8_t *output = test_allocate(host->arrays[host->output].size);
  status = device_case_read_output(buffers, output, error);
  if (status == TW_OK) status = judge_output(run->kernel, host, output, counts, error);
  free(output);
  counts->cases++;
  counts->wrong_cases += status == TW_WRONG_RESULT;
  return status;
}

static void run_nth_case(kernel_run *run, uint64_t nth) {
  host_case host;
  lay_out_case(run->kernel, nth, &host);
  draw_values(&host);
  device_case buffers;
  tw_error cause;
  tw_status status = device_case_create(&run->owner->device, &host, &buffers, &cause);
  if (status == TW_OK) status = call_and_judge(run, &buffers, nth, &cause);
  device_case_release(&buffers);
  if (status != TW_OK) {
    const tw_problem *problem = &host.spec.problem;
    tw_error error;
    tw_describe(&error, status, "%zux%zux%zu, batch %zux%zu, alpha %g, beta %g: %s", problem->m,
                problem->n, problem->k, host.batch[0], host.batch[1], problem->alpha, problem->beta,
                cause.message);
    fail(run, nth, &error);
  }
  host_case_release(&host);
}

static void build_and_run(kernel_run *run) {
  const run_settings *settings = &run->owner->settings;
  host_case first;
  lay_out_case(run->kernel, 0, &first);
  tw_error error;
  const tw_status status = open_plan(run, &first, &error);
  host_case_release(&first);
  // The device may lack f64, or a feature that its profile promised.
  if (status == TW_UNSUPPORTED && (*run->kernel->pins || multiplies_f64(&run->kernel->problem))) {
    run->owner->counts->refused_kernels++;
    tw_text_printf(&run->report, "  refused: %s\n", error.message);
  } else if (status != TW_OK) {
    fail(run, 0, &error);
  } else {
    count_kernel(run);
    if (settings->verbose)
      tw_text_printf(&run->report, "  config: %s\n", tw_plan_config(run->plan));
    for (uint64_t nth = 0; nth < settings->cases; nth++)
      run_nth_case(run, settings->first_case + nth);
    if (run->warning.status != TW_OK) fail(run, 0, &run->warning);
  }
}

bool run_kernel(const runner *self, const subject *kernel, uint64_t nth) {
  kernel_run run = {self, kernel, nth};
  self->counts->kernels_drawn++;
  tw_text_printf(&run.report, "kernel %" PRIu64 ": ", nth);
  describe_subject(kernel, &run.report);
  tw_text_printf(&run.report, "\n");
  build_and_run(&run);
  tw_plan_destroy(run.plan);
  tw_context_destroy(run.context);
  self->counts->failed_kernels += run.failures > 0;
  if (run.failures || self->settings.verbose) fputs(run.report.data, stdout);
  fflush(stdout);
  free(run.report.data);
  return !run.driver_failed;
}
