#include "opencl/session.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/fail.h"
#include "common/messages.h"
#include "common/numbers.h"

static void log_warnings(void *user, tw_log_level level, const char *message) {
  if (level != TW_LOG_WARNING) return;
  print_note("warning: %s", message);
  if (user) fprintf(user, "%s\n", message);
}

static void log_all(void *user, tw_log_level level, const char *message) {
  log_warnings(user, level, message);
  if (level != TW_LOG_WARNING) print_note("%s", message);
}

// To a command that creates the tuning file, its absence is no mistake.
static tw_log_level level_for_creator(tw_log_level level, const char *message) {
  const bool is_absence = strstr(message, "the tuning file ") && strstr(message, " does not exist");
  return is_absence ? TW_LOG_INFO : level;
}

static void log_creators_warnings(void *user, tw_log_level level, const char *message) {
  log_warnings(user, level_for_creator(level, message), message);
}

static void log_all_of_creator(void *user, tw_log_level level, const char *message) {
  log_all(user, level_for_creator(level, message), message);
}

tw_context_options context_options(const options *given) {
  static void (*const LOGS[2][2])(void *, tw_log_level, const char *) = {
      {log_warnings, log_all}, {log_creators_warnings, log_all_of_creator}};
  return (tw_context_options){.struct_size = sizeof(tw_context_options),
                              .cache_dir = given->cache_dir,
                              .shipped_cache_dir = given->no_shipped_cache ? "" : NULL,
                              .no_disk_cache = given->uncached,
                              .tuning_file = given->tuning_file,
                              .no_tuning_file = given->untuned,
                              .portable_only = given->portable,
                              .log = LOGS[given->creates_tuning_file][given->verbose],
                              .log_user = given->warnings};
}

static tw_status fill_session(const options *given, session *opened, tw_error *error) {
  TRY(find_device(given->device, &opened->device, error));
  cl_int code = CL_SUCCESS;
  opened->opencl = clCreateContext(NULL, 1, &opened->device, NULL, NULL, &code);
  TRY(tw_check_opencl(code, "clCreateContext", error));
  opened->queue = clCreateCommandQueue(opened->opencl, opened->device, 0, &code);
  TRY(tw_check_opencl(code, "clCreateCommandQueue", error));
  TRY(tw_profile_probe(opened->device, &opened->profile, error));
  opened->info.struct_size = sizeof opened->info;
  TRY(tw_profile_get_info(opened->profile, &opened->info, error));
  const tw_context_options settings = context_options(given);
  return tw_context_create(opened->opencl, opened->device, &settings, &opened->context, error);
}

tw_status session_open(const options *given, session *opened, tw_error *error) {
  *opened = (session){.verbose = given->verbose};
  const tw_status status = fill_session(given, opened, error);
  if (status != TW_OK) session_close(opened);
  return status;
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
  static const char *const NAMES[ROLE_COUNT] = {[TW_ROLE_A] = "A",
                                                [TW_ROLE_B] = "B",
                                                [TW_ROLE_C] = "the result",
                                                [TW_ROLE_BIAS] = "the bias",
                                                [TW_ROLE_B_INDICES] = "the indices"};
  cl_ulong limit = 0;
  clGetDeviceInfo(on->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, INTO(limit));
  for (int role = 0; role < ROLE_COUNT; role++) {
    size_t size = 0;
    TRY(tw_problem_buffer_size(problem, (tw_role)role, &size, error));
    if (size <= limit) continue;
    return FAIL(error, TW_OUT_OF_MEMORY, "%s takes %zu bytes, and the device's limit is %zu",
                NAMES[role] ? NAMES[role] : "the scaling", size, (size_t)limit);
  }
  return TW_OK;
}
