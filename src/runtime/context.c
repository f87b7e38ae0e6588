#include "runtime/context.h"

#include <errno.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "base/sized_struct.h"
#include "runtime/opencl.h"
#include "select/select.h"

enum { FIRST_OPTIONS_BYTES = offsetof(tw_context_options, log_user) + sizeof(void *) };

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

static void locate_tuning_file(tw_context *context, const tw_context_options *options) {
  if (options->no_tuning_file) return;
  const tw_logger *logger = &context->driver.logger;
  const bool named = context->tuning_file_is_named = tw_tuning_is_named(options->tuning_file);
  tw_error reason;
  if (tw_tuning_locate(options->tuning_file, context->tuning_file, &reason) != TW_OK) {
    tw_log(logger, named ? TW_LOG_WARNING : TW_LOG_INFO, "no tuning file: %s", reason.message);
    *context->tuning_file = '\0';
  } else if (named && tw_find_file(context->tuning_file) == ENOENT) {
    tw_log(logger, TW_LOG_WARNING, "the tuning file %s does not exist", context->tuning_file);
  }
}

static void log_bad_line(void *user, const char *message) {
  const tw_context *context = user;
  tw_log(&context->driver.logger, TW_LOG_WARNING, "%s: %s", context->tuning_file, message);
}

void tw_context_load_tuning(tw_context *context) {
  if (!*context->tuning_file) return;
  tw_tuning fresh;
  tw_error reason;
  if (tw_tuning_load(context->tuning_file, context->driver.profile.name, log_bad_line, context,
                     &fresh, &reason) != TW_OK) {
    tw_log(&context->driver.logger, TW_LOG_WARNING, "the tuning file is not used: %s",
           reason.message);
    return;
  }
  tw_mutex_lock(&context->tuning_lock);
  tw_tuning_release(&context->tuning);
  context->tuning = fresh;
  tw_mutex_unlock(&context->tuning_lock);
  tw_choice_table_forget_all(&context->choices);
}

size_t tw_context_find_tuned(tw_context *context, const tw_workload *workload, const tw_pins *pins,
                             tw_pins *tuned) {
  tw_mutex_lock(&context->tuning_lock);
  const size_t line = tw_tuning_find(&context->tuning, workload, pins, tuned);
  tw_mutex_unlock(&context->tuning_lock);
  return line;
}

static size_t scratch_limit(cl_device_id device, const tw_context_options *options) {
  if (options->scratch_bytes) return (size_t)TW_MIN(options->scratch_bytes, SIZE_MAX / 2);
  cl_ulong memory = 0;
  (void)clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, TW_INTO(memory));
  return (size_t)TW_MIN(TW_MAX(memory / 32, TW_LEAST_POOL_BYTES), TW_POOL_BYTES);
}

static tw_status create(cl_context opencl, cl_device_id device, const tw_context_options *options,
                        tw_context **created, tw_error *error) {
  tw_context *context = calloc(1, sizeof *context);
  if (!context) return TW_NO_MEMORY(error);
  const tw_status status = tw_driver_open(opencl, device, options, &context->driver, error);
  if (status != TW_OK) {
    free(context);
    return status;
  }
  context->driver.profile.scratch_bytes = scratch_limit(device, options);
  atomic_init(&context->references, 1);
  tw_guard_init(&context->guard, &context->driver);
  tw_program_table_init(&context->programs, &context->driver);
  tw_choice_table_init(&context->choices);
  tw_general_table_init(&context->generals);
  tw_backlog_init(&context->backlog);
  tw_pool_init(&context->pool, opencl, context->driver.profile.scratch_bytes);
  tw_mutex_init(&context->tuning_lock);
  locate_tuning_file(context, options);
  tw_context_load_tuning(context);
  *created = context;
  return TW_OK;
}

tw_status tw_context_create(cl_context opencl, cl_device_id device,
                            const tw_context_options *options, tw_context **context,
                            tw_error *error) {
  if (!context) return TW_FAIL(error, TW_INVALID_ARGUMENT, "context is NULL");
  *context = NULL;
  if (!opencl) return TW_FAIL(error, TW_INVALID_ARGUMENT, "the OpenCL context is NULL");
  tw_context_options known;
  TW_TRY(tw_sized_struct_read("tw_context_options", options, FIRST_OPTIONS_BYTES, &known,
                              sizeof known, error));
  TW_TRY(find_device(opencl, &device, error));
  return create(opencl, device, &known, context, error);
}

void tw_context_destroy(tw_context *context) {
  if (!context || atomic_fetch_sub(&context->references, 1) != 1) return;
  tw_backlog_release(&context->backlog);
  tw_general_table_release(&context->generals);
  tw_tuning_release(&context->tuning);
  tw_mutex_release(&context->tuning_lock);
  tw_pool_release(&context->pool);
  tw_choice_table_release(&context->choices);
  tw_program_table_release(&context->programs);
  tw_guard_release(&context->guard);
  tw_driver_close(&context->driver);
  free(context);
}

tw_status tw_context_wait_for_compiles(tw_context *context, tw_error *error) {
  if (!context) return TW_FAIL(error, TW_INVALID_ARGUMENT, "context is NULL");
  tw_backlog_wait(&context->backlog);
  return TW_OK;
}

tw_status tw_context_cache_stats(tw_context *context, tw_cache_stats *stats, tw_error *error) {
  if (!context || !stats) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "%s is NULL", context ? "stats" : "context");
  }
  TW_TRY(tw_sized_struct_check_room("tw_cache_stats", stats, sizeof *stats, error));
  const size_t size = stats->struct_size;
  *stats = tw_program_table_stats(&context->programs);
  stats->memory_hits += tw_choice_table_hits(&context->choices);
  stats->struct_size = size;
  return TW_OK;
}
