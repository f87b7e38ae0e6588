// Programs in memory and on disk. Vendor paths are off, so that a kernel is one entry.
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "fixture.h"
#include "other_process.h"
#include "platform/files.h"
#include "platform/system.h"
#include "runtime/context.h"

static const char *program_path;
static char drivers[4096];

// Runs the plain case in a new context.
static tw_cache_stats first_call(const char *cache_dir, const char *shipped_cache_dir) {
  test_device device = open_logged((tw_context_options){
      .cache_dir = cache_dir, .shipped_cache_dir = shipped_cache_dir, .portable_only = true});
  ASSERT_OK(run_case(&device, &PLAIN, &failure));
  const tw_cache_stats stats = stats_of(&device);
  assert_int_equal(stats.misses + stats.disk_hits, 1);
  test_device_close(&device);
  return stats;
}

static void ten_contexts_compile_once_and_leave_nothing_behind(void **state) {
  (void)state;
  const char *directory = scratch_path("cache");
  const long blocks = spy.memory.live;
  const long handles = spy.opencl.live;
  const tw_cache_stats cold = first_call(directory, NULL);
  assert_true(cold.misses == 1 && cold.compile_seconds > 0 && logged("info: cache miss"));
  for (int nth = 1; nth < 10; nth++) assert_int_equal(first_call(directory, NULL).disk_hits, 1);
  assert_true(logged("info: disk cache hit") && !logged("warning"));
  assert_int_equal(spy.memory.live, blocks);
  assert_int_equal(spy.opencl.live, handles);
}

static void a_damaged_entry_is_compiled_again_and_replaced(void **state) {
  (void)state;
  const char *directory = scratch_path("cache");
  first_call(directory, NULL);
  const char *path = scratch_only_file(directory);
  tw_text file = scratch_read(path);
  const size_t lengths[] = {0, file.length / 2, file.length};
  file.data[file.length - 100] ^= 1;
  for (size_t nth = 0; nth < 3; nth++) {
    scratch_write(path, file.data, lengths[nth]);
    assert_int_equal(first_call(directory, NULL).misses, 1);
    assert_true(logged("is damaged"));
    assert_int_equal(first_call(directory, NULL).disk_hits, 1);
  }
  free(file.data);
  spy.failed_builds = 1;
  assert_int_equal(first_call(directory, NULL).misses, 1);
  assert_true(logged("refuses a cached binary"));
}

static void a_new_driver_gets_no_old_binary(void **state) {
  (void)state;
  const char *directory = scratch_path("cache");
  first_call(directory, NULL);
  spy.driver_version = "the next one";
  const tw_cache_stats stats = first_call(directory, NULL);
  spy.driver_version = NULL;
  assert_int_equal(stats.misses, 1);
  assert_int_equal(entries_in(directory), 2);
}

static void a_shipped_cache_is_read_and_never_written(void **state) {
  (void)state;
  const char *shipped = scratch_path("shipped");
  const char *own = scratch_path("own");
  first_call(shipped, NULL);
  const char *path = scratch_only_file(shipped);
  tw_file_facts before, after;
  assert_int_equal(tw_look_at_file(path, &before), 0);
  assert_int_equal(first_call(NULL, shipped).disk_hits, 1);
  tw_environment_set("TILEWRIGHT_SHIPPED_CACHE_DIR", shipped);
  assert_int_equal(first_call(own, NULL).disk_hits, 1);
  tw_environment_set("TILEWRIGHT_SHIPPED_CACHE_DIR", NULL);
  assert_int_equal(entries_in(own), 0);
  assert_int_equal(tw_look_at_file(path, &after), 0);
  assert_int_equal(before.written, after.written);

  scratch_write(path, "", 0);
  assert_int_equal(first_call(own, shipped).misses, 1);
  assert_int_equal(first_call(own, shipped).disk_hits, 1);
  assert_true(tw_look_at_file(path, &after) == 0 && after.bytes == 0);
}

static void an_unusable_directory_costs_only_a_compile(void **state) {
  (void)state;
#ifdef _WIN32  // which has no modes, and takes a path through a file for one that is missing
  const char *const warning = "cannot create the directory";
#else
  const char *const warning = "warning: no disk cache";
  const char *directory = scratch_path("cache");
  first_call(directory, NULL);
  assert_int_equal(chmod(directory, 0777), 0);
  assert_int_equal(first_call(directory, directory).misses, 1);
  assert_true(logged("other users can write"));
#endif
  scratch_write(scratch_path("file"), "", 0);
  assert_int_equal(first_call(scratch_path("file/cache"), NULL).misses, 1);
  assert_true(logged(warning));
}

static void eight_processes_leave_one_entry(void **state) {
  (void)state;
  const char *directory = scratch_path("cache");
  // Some OpenCL loaders cut this list short in place as they read it.
  if (*drivers) tw_environment_set("OCL_ICD_FILENAMES", drivers);
  intptr_t children[8];
  for (size_t nth = 0; nth < 8; nth++) children[nth] = start_process(program_path, directory);
  for (size_t nth = 0; nth < 8; nth++) assert_int_equal(await_process(children[nth]), 0);
  scratch_only_file(directory);
  assert_int_equal(first_call(directory, NULL).disk_hits, 1);
}

static void call_with_epilogue(const test_device *device, tw_problem problem, int number) {
  char source[96];
  (void)snprintf(source, sizeof source,
                 "float epilogue(float value, uint row, uint col) { return value; } // %d", number);
  problem.epilogue_source = source;
  ASSERT_OK(tw_matmul(device->context, device->queue, &problem, 0, NULL, NULL, &failure));
}

// The plain kernel stands in for those with an epilogue that changes nothing.
static test_device open_without_compiler(void) {
  test_device device =
      open_logged((tw_context_options){.portable_only = true, .no_kernel_proof = true});
  stand_in_for_every_program(&device, &PLAIN);
  return device;
}

static void memory_holds_only_the_programs_that_were_used_last(void **state) {
  (void)state;
  test_device device = open_without_compiler();
  job work;
  const tw_problem problem = *job_create(&device, &PLAIN, &work);
  call_with_epilogue(&device, problem, 0);
  long blocks = 0;
  long handles = 0;
  for (int number = 1; number < 2 * TW_MAX_PROGRAMS; number++) {
    call_with_epilogue(&device, problem, number);
    call_with_epilogue(&device, problem, 0);
    if (number != TW_MAX_PROGRAMS) continue;
    blocks = spy.memory.live;
    handles = spy.opencl.live;
  }
  assert_int_equal(spy.memory.live, blocks);
  assert_int_equal(spy.opencl.live, handles);
  assert_int_equal(stats_of(&device).misses, 2 * TW_MAX_PROGRAMS + 1);
  call_with_epilogue(&device, problem, 1);
  assert_int_equal(stats_of(&device).misses, 2 * TW_MAX_PROGRAMS + 2);
  stop_standing_in();
  ASSERT_OK(device_case_verify(&work.run, &failure));
  job_release(&work);
  test_device_close(&device);
}

// `start`, and then spaces up to the most that an epilogue may have.
static char *padded(const char *start) {
  char *text = test_allocate(TW_MAX_EPILOGUE_BYTES);
  (void)snprintf(text, TW_MAX_EPILOGUE_BYTES, "%-*s", (int)TW_MAX_EPILOGUE_BYTES - 1, start);
  return text;
}

static void shapes_and_plans_keep_no_copy_of_a_long_text(void **state) {
  (void)state;
  enum { SHAPES = 40 };
  test_device device = open_without_compiler();
  tw_plan *plans[SHAPES] = {plan_for(&device, PLAIN.problem)};
  char *config = padded(tw_plan_config(plans[0]));
  char *source = padded("float epilogue(float value, uint row, uint col) { return value; }");
  job work;
  tw_problem problem = *job_create(&device, &PLAIN, &work);
  problem.config = config;
  problem.epilogue_source = source;
  ASSERT_OK(tw_matmul(device.context, device.queue, &problem, 0, NULL, NULL, &failure));
  const long allocated = spy.allocated_bytes;
  for (problem.m = 1; problem.m < SHAPES; problem.m++) {
    ASSERT_OK(tw_matmul(device.context, device.queue, &problem, 0, NULL, NULL, &failure));
    plans[problem.m] = plan_for(&device, problem);
  }
  assert_true(spy.allocated_bytes - allocated < (long)TW_MAX_EPILOGUE_BYTES);

  ASSERT_OK(tw_plan_run(plans[1], device.queue, &problem, 0, NULL, NULL, &failure));
  source[TW_MAX_EPILOGUE_BYTES / 2] = '\n';
  ASSERT_FAILS(tw_plan_run(plans[1], device.queue, &problem, 0, NULL, NULL, &failure),
               TW_INVALID_ARGUMENT, "epilogue_source differs");
  stop_standing_in();
  ASSERT_OK(device_case_verify(&work.run, &failure));
  for (size_t nth = 0; nth < SHAPES; nth++) tw_plan_destroy(plans[nth]);
  free(config);
  free(source);
  job_release(&work);
  test_device_close(&device);
}

// With a directory for its argument, it is one of the eight processes.
int main(int count, char **arguments) {
  program_path = arguments[0];
  const char *listed = getenv("OCL_ICD_FILENAMES");
  if (listed) (void)snprintf(drivers, sizeof drivers, "%s", listed);
  if (count == 2) {
    first_call(arguments[1], NULL);
    return 0;
  }
  const struct CMUnitTest tests[] = {
      SCRATCH_TEST(ten_contexts_compile_once_and_leave_nothing_behind),
      SCRATCH_TEST(a_damaged_entry_is_compiled_again_and_replaced),
      SCRATCH_TEST(a_new_driver_gets_no_old_binary),
      SCRATCH_TEST(a_shipped_cache_is_read_and_never_written),
      SCRATCH_TEST(an_unusable_directory_costs_only_a_compile),
      SCRATCH_TEST(eight_processes_leave_one_entry),
      cmocka_unit_test(memory_holds_only_the_programs_that_were_used_last),
      cmocka_unit_test(shapes_and_plans_keep_no_copy_of_a_long_text),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
