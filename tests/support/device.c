#include "device.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"

static void print_warning(void *user, tw_log_level level, const char *message) {
  if (level != TW_LOG_WARNING) return;
  fprintf(stderr, "warning: %s\n", message);
  ((test_device *)user)->warnings++;
}

static tw_status find_device(cl_device_id *id, tw_error *error) {
  const char *kind = getenv("TILEWRIGHT_TEST_DEVICE");
  if (!kind || !*kind) kind = "cpu";
  if (strcmp(kind, "cpu") != 0 && strcmp(kind, "gpu") != 0) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "TILEWRIGHT_TEST_DEVICE is %s, not cpu or gpu",
                   kind);
  }
  const cl_device_type type = strcmp(kind, "gpu") == 0 ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
  cl_platform_id platforms[16];
  cl_uint count = 0;
  clGetPlatformIDs(TW_COUNT(platforms), platforms, &count);
  for (size_t nth = 0; nth < TW_MIN(count, TW_COUNT(platforms)); nth++) {
    if (clGetDeviceIDs(platforms[nth], type, 1, id, NULL) == CL_SUCCESS) return TW_OK;
  }
  return TW_FAIL(error, TW_OPENCL_FAILED, "OpenCL has no %s device", kind);
}

tw_status test_device_open(test_device *device, const tw_context_options *options,
                           tw_error *error) {
  const tw_context_options defaults = {sizeof defaults, .no_disk_cache = true,
                                       .no_tuning_file = true, .log = print_warning,
                                       .log_user = device};
  *device = (test_device){0};
  TW_TRY(find_device(&device->id, error));
  cl_int code = CL_SUCCESS;
  device->opencl = clCreateContext(NULL, 1, &device->id, NULL, NULL, &code);
  if (device->opencl) device->queue = clCreateCommandQueue(device->opencl, device->id, 0, &code);
  const tw_status status =
      device->queue
          ? tw_context_create(device->opencl, device->id, options ? options : &defaults,
                              &device->context, error)
          : TW_FAIL(error, TW_OPENCL_FAILED, "no context or queue: OpenCL error %d", code);
  if (status != TW_OK) test_device_close(device);
  return status;
}

void test_device_close(test_device *device) {
  if (device->context) tw_context_destroy(device->context);
  if (device->queue) clReleaseCommandQueue(device->queue);
  if (device->opencl) clReleaseContext(device->opencl);
  *device = (test_device){0};
}

bool test_device_has_f64(const test_device *device) {
  cl_device_fp_config f64 = 0;
  clGetDeviceInfo(device->id, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof f64, &f64, NULL);
  return f64 != 0;
}

int test_device_setup(void **state) {
  static test_device device;
  *state = &device;
  tw_error error;
  if (test_device_open(&device, NULL, &error) == TW_OK) return 0;
  fprintf(stderr, "%s\n", error.message);
  return -1;
}

int test_device_teardown(void **state) {
  test_device *device = *state;
  if (!device) return 0;
  tw_cache_stats stats = {.struct_size = sizeof stats};
  if (tw_context_cache_stats(device->context, &stats, NULL) == TW_OK) {
    fprintf(stderr, "kernels compiled: %" PRIu64 "\n", stats.misses);
  }
  test_device_close(device);
  return 0;
}
