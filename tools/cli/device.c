#include "device.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "base/lines.h"
#include "base/numbers.h"
#include "messages.h"
#include "problem/problem.h"
#include "runtime/context.h"

tw_status list_devices(device_list *list, tw_error *error) {
  cl_platform_id platforms[32];
  cl_uint platform_count = 0;
  if (clGetPlatformIDs(TW_COUNT(platforms), platforms, &platform_count) != CL_SUCCESS) {
    platform_count = 0;
  }
  list->count = 0;
  for (size_t nth = 0; nth < TW_MIN(platform_count, TW_COUNT(platforms)); nth++) {
    const cl_uint room = (cl_uint)(MAX_DEVICES - list->count);
    cl_uint count = 0;
    const cl_int code =
        clGetDeviceIDs(platforms[nth], CL_DEVICE_TYPE_ALL, room, list->ids + list->count, &count);
    if (code == CL_SUCCESS) list->count += TW_MIN(count, room);
  }
  if (list->count) return TW_OK;
  return TW_FAIL(error, TW_UNSUPPORTED,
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

void describe_profile(const tw_profile *profile, const char *indent) {
  printf("%s%s, %u compute units, planes of %u, %u KiB of local memory\n", indent,
         profile->is_cpu ? "CPU" : "GPU", profile->compute_units, profile->plane_dim,
         profile->local_bytes / 1024);
  printf("%sFeatures:%s", indent, profile->features ? "" : " none");
  for (uint32_t feature = 1; feature < 1U << TW_FEATURE_COUNT; feature <<= 1) {
    if (profile->features & feature) printf(" %s", tw_feature_name((tw_feature)feature));
  }
  puts(profile->features & TW_FEATURE_F64 ? "" : " (no f64)");
}

static cl_device_type type_of(cl_device_id device) {
  cl_device_type type = 0;
  clGetDeviceInfo(device, CL_DEVICE_TYPE, TW_INTO(type));
  return type;
}

// A GPU with memory of its own, then any GPU, then the rest; among equals, the larger one.
static double rank_of(cl_device_id device) {
  cl_bool shares_memory = CL_TRUE;
  cl_uint compute_units = 0;
  clGetDeviceInfo(device, CL_DEVICE_HOST_UNIFIED_MEMORY, TW_INTO(shares_memory));
  clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, TW_INTO(compute_units));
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
  uint64_t number = 0;
  if (tw_slice_to_number(tw_slice_of(which), &number) && number < MAX_DEVICES) {
    return number == index;
  }
  const device_names names = names_of_device(device);
  return strcasestr(names.device, which) || strcasestr(names.platform, which);
}

tw_status find_device(const char *which, cl_device_id *device, tw_error *error) {
  device_list list;
  TW_TRY(list_devices(&list, error));
  *device = NULL;
  for (size_t index = 0; index < list.count; index++) {
    if (!matches(which, index, list.ids[index])) continue;
    if (!*device || rank_of(list.ids[index]) > rank_of(*device)) *device = list.ids[index];
  }
  if (*device) return TW_OK;
  return TW_FAIL(error, TW_UNSUPPORTED, "no device matches \"%s\"; see `tilewright devices`",
                 which);
}

static void log_warnings(void *user, tw_log_level level, const char *message) {
  if (level != TW_LOG_WARNING) return;
  print_note("warning: %s", message);
  if (user) tw_text_printf(user, "%s\n", message);
}

static void log_all(void *user, tw_log_level level, const char *message) {
  log_warnings(user, level, message);
  if (level != TW_LOG_WARNING) print_note("%s", message);
}

tw_context_options context_options(const options *given) {
  return (tw_context_options){.struct_size = sizeof(tw_context_options),
                              .cache_dir = given->cache_dir,
                              .no_disk_cache = given->uncached,
                              .tuning_file = given->tuning_file,
                              .no_tuning_file = given->untuned,
                              .portable_only = given->portable,
                              .log = given->verbose ? log_all : log_warnings,
                              .log_user = given->warnings};
}

static tw_status fill_session(const options *given, session *opened, tw_error *error) {
  TW_TRY(find_device(given->device, &opened->device, error));
  cl_int code = CL_SUCCESS;
  opened->opencl = clCreateContext(NULL, 1, &opened->device, NULL, NULL, &code);
  TW_TRY(tw_opencl_status(error, code, "clCreateContext"));
  opened->queue = clCreateCommandQueue(opened->opencl, opened->device, 0, &code);
  TW_TRY(tw_opencl_status(error, code, "clCreateCommandQueue"));
  TW_TRY(tw_profile_probe(opened->device, &opened->profile, error));
  const tw_context_options settings = context_options(given);
  return tw_context_create(opened->opencl, opened->device, &settings, &opened->context, error);
}

tw_status session_open(const options *given, session *opened, tw_error *error) {
  *opened = (session){.verbose = given->verbose};
  const tw_status status = fill_session(given, opened, error);
  if (status != TW_OK) session_close(opened);
  return status;
}

void print_verdicts(const session *on) {
  puts("\nVendor features:");
  size_t present = 0;
  for (uint32_t feature = 1; feature < 1U << TW_FEATURE_COUNT; feature <<= 1) {
    if (!(feature & TW_VENDOR_FEATURES & on->profile->features)) continue;
    present++;
    printf("%s: ", tw_feature_name((tw_feature)feature));
    fflush(stdout);
    tw_guard_verify(&on->context->guard, feature);
    const tw_verdict verdict = tw_guard_verdict(&on->context->guard, (tw_feature)feature);
    if (verdict.kind == TW_VERDICT_FAILED) {
      printf("failed its trial, so it is not used: %s\n", verdict.reason);
    } else {
      puts(verdict.kind == TW_VERDICT_PASSED ? "passed" : "turned off");
    }
  }
  if (!present) puts("none");
}

void session_close(session *opened) {
  tw_cache_stats stats = {.struct_size = sizeof stats};
  if (opened->context && opened->verbose &&
      tw_context_cache_stats(opened->context, &stats, NULL) == TW_OK) {
    print_note("cache: %" PRIu64 " memory hits, %" PRIu64 " disk hits, %" PRIu64
               " misses, %.2f s compiling",
               stats.memory_hits, stats.disk_hits, stats.misses, stats.compile_seconds);
  }
  tw_context_destroy(opened->context);
  tw_profile_destroy(opened->profile);
  if (opened->queue) clReleaseCommandQueue(opened->queue);
  if (opened->opencl) clReleaseContext(opened->opencl);
  *opened = (session){0};
}

tw_status check_fits(const session *on, const tw_problem *problem, tw_error *error) {
  tw_problem resolved;
  TW_TRY(tw_problem_resolve(problem, &resolved, error));
  tw_span spans[TW_ROLE_COUNT];
  tw_problem_spans(&resolved, spans);
  cl_ulong limit = 0;
  clGetDeviceInfo(on->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, TW_INTO(limit));
  for (int role = 0; role < TW_ROLE_COUNT; role++) {
    if (spans[role].end_byte <= limit) continue;
    return TW_FAIL(error, TW_OUT_OF_MEMORY, "%s takes %zu bytes, and the device's limit is %zu",
                   tw_role_name((tw_role)role), spans[role].end_byte, (size_t)limit);
  }
  return TW_OK;
}
