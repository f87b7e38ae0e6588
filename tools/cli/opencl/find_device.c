#include "opencl/find_device.h"

#include <ctype.h>
#include <stdlib.h>

#include "common/fail.h"
#include "common/numbers.h"
#include "platform/strings.h"

tw_status list_devices(device_list *list, tw_error *error) {
  cl_platform_id platforms[32];
  cl_uint platform_count = 0;
  if (clGetPlatformIDs(COUNT(platforms), platforms, &platform_count) != CL_SUCCESS) {
    platform_count = 0;
  }
  list->count = 0;
  for (size_t nth = 0; nth < MIN(platform_count, COUNT(platforms)); nth++) {
    const cl_uint room = (cl_uint)(MAX_DEVICES - list->count);
    cl_uint count = 0;
    const cl_int code =
        clGetDeviceIDs(platforms[nth], CL_DEVICE_TYPE_ALL, room, list->ids + list->count, &count);
    if (code == CL_SUCCESS) list->count += MIN(count, room);
  }
  if (list->count) return TW_OK;
  return FAIL(error, TW_UNSUPPORTED,
              "no OpenCL device found; install your GPU's driver, or PoCL for the CPU");
}

device_names names_of_device(cl_device_id device) {
  device_names names = {.device = ""};
  const size_t room = DEVICE_TEXT_CAPACITY - 1;
  cl_platform_id platform = NULL;
  clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
  clGetPlatformInfo(platform, CL_PLATFORM_NAME, room, names.platform, NULL);
  clGetDeviceInfo(device, CL_DEVICE_NAME, room, names.device, NULL);
  clGetDeviceInfo(device, CL_DEVICE_VERSION, room, names.version, NULL);
  clGetDeviceInfo(device, CL_DRIVER_VERSION, room, names.driver, NULL);
  return names;
}

static cl_device_type type_of(cl_device_id device) {
  cl_device_type type = 0;
  clGetDeviceInfo(device, CL_DEVICE_TYPE, INTO(type));
  return type;
}

// A GPU with memory of its own, then any GPU, then the rest; among equals, the larger one.
static double rank_of(cl_device_id device) {
  cl_bool shares_memory = CL_TRUE;
  cl_uint compute_units = 0;
  clGetDeviceInfo(device, CL_DEVICE_HOST_UNIFIED_MEMORY, INTO(shares_memory));
  clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, INTO(compute_units));
  const cl_device_type type = type_of(device);
  const int gpu_class = shares_memory ? 2 : 3;
  const int other_class = (type & CL_DEVICE_TYPE_CPU) ? 1 : 0;
  return 1e10 * ((type & CL_DEVICE_TYPE_GPU) ? gpu_class : other_class) + compute_units;
}

static bool matches(const char *which, size_t index, cl_device_id device) {
  if (!which) return true;
  if (strcasecmp(which, "cpu") == 0) return type_of(device) & CL_DEVICE_TYPE_CPU;
  if (strcasecmp(which, "gpu") == 0) return type_of(device) & CL_DEVICE_TYPE_GPU;
  // A larger number is part of a name, such as 4090.
  char *end = NULL;
  const unsigned long number = strtoul(which, &end, 10);
  if (isdigit((unsigned char)*which) && !*end && number < MAX_DEVICES) return number == index;
  const device_names names = names_of_device(device);
  return strcasestr(names.device, which) || strcasestr(names.platform, which);
}

tw_status find_device(const char *which, cl_device_id *device, tw_error *error) {
  device_list list;
  TRY(list_devices(&list, error));
  *device = NULL;
  for (size_t index = 0; index < list.count; index++) {
    if (!matches(which, index, list.ids[index])) continue;
    if (!*device || rank_of(list.ids[index]) > rank_of(*device)) *device = list.ids[index];
  }
  if (*device) return TW_OK;
  return FAIL(error, TW_UNSUPPORTED, "no device matches \"%s\"; see `tilewright devices`", which);
}
