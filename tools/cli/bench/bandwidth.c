// How fast the device reads its memory: the ceiling for a product with few rows.
#include <stdio.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "common/fail.h"
#include "common/numbers.h"
#include "embedded.h"
#include "platform/clock.h"

enum { LINE_BYTES = 16, PASSES = 4, TURNS = 7, PATTERN = 3 };

typedef struct stream {
  cl_program program;
  cl_kernel kernel;
  void *lines, *sums;
  size_t bytes, units, group_units;
  cl_uint lines_per_unit;
} stream;

static tw_status set_up(const session *on, stream *run, tw_error *error) {
  const tw_profile_info *device = &on->info;
  cl_ulong limit = 0;
  clGetDeviceInfo(on->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, INTO(limit));
  run->group_units = device->is_cpu ? 1 : MIN(device->max_units, 256);
  run->lines_per_unit = device->is_cpu ? 1 << 16 : 64;
  const size_t unit_bytes = (size_t)run->lines_per_unit * LINE_BYTES;
  const size_t groups = MIN(4 * uncached_bytes(device), limit) / unit_bytes / run->group_units;
  run->units = groups * run->group_units;
  run->bytes = run->units * unit_bytes;
  TRY(OPENCL_MEMORY.create(on, run->bytes, &run->lines, error));
  TRY(OPENCL_MEMORY.create(on, run->units * sizeof(cl_uint), &run->sums, error));
  const cl_uint pattern = PATTERN;
  cl_int code = clEnqueueFillBuffer(on->queue, run->lines, &pattern, sizeof pattern, 0, run->bytes,
                                    0, NULL, NULL);
  const char *source = STREAM_SOURCE;
  if (!code) run->program = clCreateProgramWithSource(on->opencl, 1, &source, NULL, &code);
  if (!code) code = clBuildProgram(run->program, 1, &on->device, "", NULL, NULL);
  if (!code) run->kernel = clCreateKernel(run->program, "stream", &code);
  if (!code) code = clSetKernelArg(run->kernel, 0, sizeof(cl_mem), &run->lines);
  if (!code) code = clSetKernelArg(run->kernel, 1, sizeof(cl_uint), &run->lines_per_unit);
  if (!code) code = clSetKernelArg(run->kernel, 2, sizeof(cl_mem), &run->sums);
  return tw_check_opencl(code, "setting up the streaming kernel", error);
}

static tw_status time_passes(const session *on, const stream *run, double *gb_per_s,
                             tw_error *error) {
  const double start = tw_now();
  cl_int code = CL_SUCCESS;
  for (int pass = 0; pass < PASSES && !code; pass++) {
    code = clEnqueueNDRangeKernel(on->queue, run->kernel, 1, NULL, &run->units, &run->group_units,
                                  0, NULL, NULL);
  }
  if (!code) code = clFinish(on->queue);
  *gb_per_s = 1e-9 * PASSES * (double)run->bytes / (tw_now() - start);
  return tw_check_opencl(code, "the streaming kernel", error);
}

static tw_status check_sums(const session *on, const stream *run, tw_error *error) {
  cl_uint *sums = calloc(run->units, sizeof *sums);
  if (!sums) return NO_MEMORY(error);
  tw_status status = OPENCL_MEMORY.read(on, run->sums, 0, sums, run->units * sizeof *sums, error);
  for (size_t unit = 0; unit < run->units && status == TW_OK; unit++) {
    if (sums[unit] == 4 * PATTERN * run->lines_per_unit) continue;
    status = FAIL(error, TW_WRONG_RESULT, "the streaming kernel's sum %zu is wrong", unit);
  }
  free(sums);
  return status;
}

static tw_status measure(const session *on, stream *run, bool json, tw_error *error) {
  TRY(set_up(on, run, error));
  double speeds[TURNS];
  TRY(time_passes(on, run, &speeds[0], error));
  for (int turn = 0; turn < TURNS; turn++) TRY(time_passes(on, run, &speeds[turn], error));
  TRY(check_sums(on, run, error));
  const double median = quantile(speeds, TURNS, 0.5);
  const double spread = (quantile(speeds, TURNS, 0.75) - quantile(speeds, TURNS, 0.25)) / median;
  if (json) {
    printf("{\"read_gb_per_s\": %.1f, \"spread\": %.4f, \"bytes\": %zu}\n", median, spread,
           run->bytes);
  } else {
    printf("Read bandwidth: %.1f GB/s over %zu MiB, spread %.1f%%\n", median, run->bytes >> 20,
           100 * spread);
  }
  return TW_OK;
}

tw_status bench_bandwidth(const session *on, const options *given, tw_error *error) {
  stream run = {0};
  const tw_status status = measure(on, &run, given->json, error);
  if (run.kernel) clReleaseKernel(run.kernel);
  if (run.program) clReleaseProgram(run.program);
  if (run.lines) clReleaseMemObject(run.lines);
  if (run.sums) clReleaseMemObject(run.sums);
  return status;
}
