#include "fixture.h"

#include <stdio.h>

#include "cache/disk.h"
#include "platform/threads.h"
#include "runtime/context.h"

const matmul_case PLAIN = {.problem = {.m = 40, .n = 48, .k = 32, .alpha = 1}};
const matmul_case SPLIT = {
    .problem = {.m = 40, .n = 48, .k = 512, .alpha = 1, .config = "stage_k=32,split_k=4"}};
const matmul_case SMALL = {.problem = {.m = 40,
                                       .n = 48,
                                       .k = 64,
                                       .alpha = 1,
                                       .config = "stage_m=16,stage_n=16,stage_k=16,split_k=4"}};

static tw_mutex log_lock = TW_MUTEX_INITIALIZER;
static char log_text[1 << 18];

tw_problem *job_create(const test_device *device, const matmul_case *spec, job *made) {
  host_case_create(spec, &made->host);
  ASSERT_OK(device_case_create(device, &made->host, &made->run, &failure));
  return &made->run.problem;
}

void job_release(job *made) {
  device_case_release(&made->run);
  host_case_release(&made->host);
}

static void record(void *user, tw_log_level level, const char *message) {
  (void)user;
  tw_mutex_lock(&log_lock);
  const size_t length = strlen(log_text);
  (void)snprintf(log_text + length, sizeof log_text - length, "%s: %s\n",
                 level == TW_LOG_WARNING ? "warning" : "info", message);
  tw_mutex_unlock(&log_lock);
}

tw_context_options logging(tw_context_options options) {
  options.struct_size = sizeof options;
  options.no_disk_cache = !options.cache_dir;
  options.no_tuning_file = !options.tuning_file;
  options.log = record;
  log_text[0] = '\0';
  return options;
}

test_device open_logged(tw_context_options options) {
  options = logging(options);
  test_device device;
  ASSERT_OK(test_device_open(&device, &options, &failure));
  return device;
}

bool logged(const char *words) { return strstr(log_text, words) != NULL; }

test_device open_with_tuning(const char *shape_and_config) {
  return open_with_options_and_tuning((tw_context_options){0}, shape_and_config);
}

test_device open_with_options_and_tuning(tw_context_options options, const char *shape_and_config) {
  const char *path = options.tuning_file = scratch_path("tuning.txt");
  test_device device = open_logged(options);
  char text[1024];
  (void)snprintf(text, sizeof text, "tilewright_tuning = 1\n%s | f32,f32,f32 | nnn | 16 | %s",
                 device.context->driver.profile.name, shape_and_config);
  scratch_write(path, text, strlen(text));
  tw_context_load_tuning(device.context);
  return device;
}

tw_plan *plan_for(const test_device *device, tw_problem problem) {
  problem.struct_size = sizeof problem;
  tw_plan *plan = NULL;
  ASSERT_OK(tw_plan_create(device->context, &problem, &plan, &failure));
  return plan;
}

void stand_in_for_every_program(const test_device *device, const matmul_case *spec) {
  tw_plan_destroy(plan_for(device, spec->problem));
  spy.only_program = device->context->programs.programs[0]->executable.program;
  clRetainProgram(spy.only_program);
  spy.opencl.live++;
}

void stop_standing_in(void) {
  clReleaseProgram(spy.only_program);
  spy.only_program = NULL;
}

size_t entries_in(const char *cache_dir) {
  tw_cache_usage usage;
  ASSERT_OK(tw_cache_info(cache_dir, &usage, &failure));
  return usage.entries;
}

tw_cache_stats stats_of(const test_device *device) {
  tw_cache_stats stats = {.struct_size = sizeof stats};
  ASSERT_OK(tw_context_cache_stats(device->context, &stats, &failure));
  return stats;
}

cl_command_queue new_queue(const test_device *device, bool in_order) {
  cl_command_queue queue = clCreateCommandQueue(
      device->opencl, device->id, in_order ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
  assert_non_null(queue);
  return queue;
}
