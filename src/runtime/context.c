#include "runtime/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/paths.h"
#include "cache/disk.h"
#include "runtime/opencl.h"
#include "runtime/probe.h"

enum { MAX_DESCRIPTOR_BYTES = 4096 };

void tw_log(const tw_context *context, tw_log_level level, const char *format, ...) {
  if (!context->log) return;
  char message[2 * TW_MESSAGE_CAPACITY];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  context->log(context->log_user, level, message);
}

tw_status tw_check_descriptor(const char *name, const void *descriptor, size_t known_size,
                              tw_error *error) {
  const size_t size = *(const size_t *)descriptor;
  if (size < known_size || size > MAX_DESCRIPTOR_BYTES) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "struct_size is %zu; set it to sizeof(%s), %zu",
                   size, name, known_size);
  }
  for (size_t at = known_size; at < size; at++) {
    if (((const char *)descriptor)[at] == 0) continue;
    return TW_FAIL(error, TW_INVALID_ARGUMENT,
                   "%s sets a field at byte %zu, which version %s lacks", name, at, tw_version());
  }
  return TW_OK;
}

static tw_status find_device(cl_context opencl, cl_device_id *device, tw_error *error) {
  cl_device_id devices[TW_MAX_DEVICES];
  size_t size = 0;
  TW_TRY(
      TW_CL(error, clGetContextInfo(opencl, CL_CONTEXT_DEVICES, sizeof devices, devices, &size)));
  const size_t count = size / sizeof(cl_device_id);
  if (!*device && count != 1) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT,
                   "device is NULL, but the OpenCL context has %zu devices; name one", count);
  }
  if (!*device) *device = devices[0];
  // Some drivers list a sub-device's parent in its place.
  for (cl_device_id wanted = *device; wanted;) {
    for (size_t nth = 0; nth < count; nth++) {
      if (devices[nth] == wanted) return TW_OK;
    }
    TW_TRY(TW_CL(error, clGetDeviceInfo(wanted, CL_DEVICE_PARENT_DEVICE, TW_INTO(wanted))));
  }
  return TW_FAIL(error, TW_INVALID_ARGUMENT, "device is not among the OpenCL context's %zu", count);
}

// Empties a path that cannot be used, and logs why.
static void vet_directory(const tw_context *context, char *directory, tw_status located,
                          tw_error *reason) {
  if (located == TW_OK && tw_cache_check_private(directory, reason) == TW_OK) return;
  tw_log(context, TW_LOG_WARNING, "no disk cache: %s", reason->message);
  *directory = '\0';
}

static void locate_files(tw_context *context, const tw_context_options *options) {
  tw_error reason;
  if (!options->no_disk_cache) {
    vet_directory(context, context->cache_dir,
                  tw_cache_locate(options->cache_dir, context->cache_dir, &reason), &reason);
  }
  const char *shipped = options->shipped_cache_dir;
  if (!shipped && !options->no_disk_cache) shipped = tw_environment("TILEWRIGHT_SHIPPED_CACHE_DIR");
  if (shipped && *shipped) {
    vet_directory(context, context->shipped_cache_dir,
                  tw_path_absolute(shipped, context->shipped_cache_dir, &reason), &reason);
  }
  if (!options->no_tuning_file &&
      tw_tuning_locate(options->tuning_file, context->tuning_file, &reason) != TW_OK) {
    tw_log(context, TW_LOG_INFO, "no tuning file: %s", reason.message);
    *context->tuning_file = '\0';
  }
}

static void log_bad_line(void *user, const char *message) {
  const tw_context *context = user;
  tw_log(context, TW_LOG_WARNING, "%s: %s", context->tuning_file, message);
}

void tw_context_load_tuning(tw_context *context) {
  if (!*context->tuning_file) return;
  tw_tuning fresh;
  tw_error reason;
  if (tw_tuning_load(context->tuning_file, context->profile.name, log_bad_line, context, &fresh,
                     &reason) != TW_OK) {
    tw_log(context, TW_LOG_WARNING, "the tuning file is not used: %s", reason.message);
    return;
  }
  pthread_mutex_lock(&context->lock);
  tw_tuning_release(&context->tuning);
  context->tuning = fresh;
  tw_choices_forget(context, NULL);
  pthread_mutex_unlock(&context->lock);
}

static tw_status create(cl_context opencl, cl_device_id device, const tw_context_options *options,
                        tw_context **created, tw_error *error) {
  tw_profile profile;
  tw_key driver_key;
  TW_TRY(tw_probe(device, options->portable_only, &profile, error));
  TW_TRY(tw_driver_key(device, &driver_key, error));
  tw_context *context = calloc(1, sizeof *context);
  if (!context) return TW_NO_MEMORY(error);
  atomic_init(&context->references, 1);
  (void)clRetainContext(opencl);
  (void)clRetainDevice(device);
  context->opencl = opencl;
  context->device = device;
  context->profile = profile;
  context->driver_key = driver_key;
  context->extra_build_options = "";
  context->log = options->log;
  context->log_user = options->log_user;
  context->disk_cache_bytes =
      options->disk_cache_bytes ? options->disk_cache_bytes : TW_CACHE_DEFAULT_BYTES;
  pthread_mutex_init(&context->lock, NULL);
  pthread_mutex_init(&context->trial_lock, NULL);
  pthread_cond_init(&context->program_settled, NULL);
  tw_pool_init(&context->pool, opencl);
  for (size_t bit = 0; bit < TW_FEATURE_COUNT; bit++) {
    if (profile.features & TW_VENDOR_FEATURES & (1U << bit)) {
      context->verdicts[bit].kind = TW_VERDICT_UNTRIED;
    }
  }
  locate_files(context, options);
  tw_context_load_tuning(context);
  *created = context;
  return TW_OK;
}

tw_status tw_context_create(cl_context opencl, cl_device_id device,
                            const tw_context_options *options, tw_context **context,
                            tw_error *error) {
  const tw_context_options defaults = {.struct_size = sizeof defaults};
  if (!options) options = &defaults;
  if (!context) return TW_FAIL(error, TW_INVALID_ARGUMENT, "context is NULL");
  *context = NULL;
  if (!opencl) return TW_FAIL(error, TW_INVALID_ARGUMENT, "the OpenCL context is NULL");
  TW_TRY(tw_check_descriptor("tw_context_options", options, sizeof *options, error));
  TW_TRY(find_device(opencl, &device, error));
  return create(opencl, device, options, context, error);
}

void tw_context_destroy(tw_context *context) {
  if (!context || atomic_fetch_sub(&context->references, 1) != 1) return;
  tw_choices_forget(context, NULL);
  for (size_t nth = 0; nth < TW_MAX_PROGRAMS; nth++) tw_program_release(context->programs[nth]);
  tw_pool_release(&context->pool);
  tw_tuning_release(&context->tuning);
  pthread_cond_destroy(&context->program_settled);
  pthread_mutex_destroy(&context->trial_lock);
  pthread_mutex_destroy(&context->lock);
  (void)clReleaseContext(context->opencl);
  (void)clReleaseDevice(context->device);
  free(context);
}

tw_status tw_context_cache_stats(tw_context *context, tw_cache_stats *stats, tw_error *error) {
  if (!context || !stats) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "%s is NULL", context ? "stats" : "context");
  }
  const size_t size = stats->struct_size;
  if (size < sizeof *stats) {
    return tw_check_descriptor("tw_cache_stats", stats, sizeof *stats, error);
  }
  pthread_mutex_lock(&context->lock);
  *stats = context->stats;
  pthread_mutex_unlock(&context->lock);
  stats->struct_size = size;
  return TW_OK;
}

bool tw_context_load_entry(const tw_context *context, tw_key key, tw_text *payload) {
  const char *const layers[] = {context->cache_dir, context->shipped_cache_dir};
  for (size_t nth = 0; nth < TW_COUNT(layers); nth++) {
    if (!*layers[nth]) continue;
    tw_error reason;
    if (tw_cache_load(layers[nth], key, payload, &reason) != TW_OK) {
      tw_log(context, TW_LOG_WARNING, "a cache entry is passed over: %s", reason.message);
    } else if (payload->data) {
      if (layers[nth] == context->cache_dir) tw_cache_touch(layers[nth], key);
      return true;
    }
  }
  return false;
}

void tw_context_store_entry(const tw_context *context, tw_key key, const void *payload,
                            size_t length) {
  tw_error reason;
  if (*context->cache_dir && tw_cache_store(context->cache_dir, context->disk_cache_bytes, key,
                                            payload, length, &reason) != TW_OK) {
    tw_log(context, TW_LOG_WARNING, "a cache entry is not saved: %s", reason.message);
  }
}

tw_status tw_sandbox_open(const tw_context *parent, const char *extra_build_options,
                          tw_sandbox *sandbox, tw_error *error) {
  *sandbox = (tw_sandbox){0};
  cl_platform_id platform = NULL;
  TW_TRY(TW_CL(error, clGetDeviceInfo(parent->device, CL_DEVICE_PLATFORM, TW_INTO(platform))));
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform,
                                              0};
  cl_int code = CL_SUCCESS;
  cl_context opencl = clCreateContext(properties, 1, &parent->device, NULL, NULL, &code);
  TW_TRY(tw_opencl_status(error, code, "clCreateContext"));
  const tw_context_options options = {.no_disk_cache = true,
                                      .no_tuning_file = true,
                                      .log = parent->log,
                                      .log_user = parent->log_user};
  tw_status status = create(opencl, parent->device, &options, &sandbox->context, error);
  if (status == TW_OK) {
    sandbox->context->extra_build_options = extra_build_options;
    sandbox->queue = clCreateCommandQueue(opencl, parent->device, 0, &code);
    status = tw_opencl_status(error, code, "clCreateCommandQueue");
  }
  (void)clReleaseContext(opencl);
  if (status != TW_OK) tw_sandbox_close(sandbox);
  return status;
}

void tw_sandbox_close(tw_sandbox *sandbox) {
  if (sandbox->queue) {
    (void)clFinish(sandbox->queue);
    (void)clReleaseCommandQueue(sandbox->queue);
  }
  tw_context_destroy(sandbox->context);
  *sandbox = (tw_sandbox){0};
}
