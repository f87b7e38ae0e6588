// Calls that go on while their kernels compile. The spy holds the compiler, so nothing is timed: a
// call that waited for it would run into the hold's deadline.
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <time.h>

#include <tilewright/cache.h>

#include "base/numbers.h"
#include "fixture.h"
#include "platform/system.h"
#include "runtime/dispatch.h"

// A kernel that differs from any general one, whatever the device and its costs.
#define OWN_KERNEL "stage_m=16,stage_n=16,stage_k=16,split_k=4"
#define TUNED "40x48x32 | " OWN_KERNEL "\n"

static const tw_context_options IN_BACKGROUND = {.compile_in_background = true,
                                                 .portable_only = true};

static pthread_t main_thread;
static sem_t compiling, may_go_on;
static atomic_bool is_held, gave_up;
static atomic_long own_builds;  // on the test's thread

static struct timespec deadline(void) { return (struct timespec){time(NULL) + 60, 0}; }

static void hold(void) {
  if (pthread_equal(pthread_self(), main_thread) || !atomic_exchange(&is_held, false)) return;
  sem_post(&compiling);
  const struct timespec end = deadline();
  if (sem_timedwait(&may_go_on, &end) != 0) gave_up = true;
}

static void hold_build(void) {
  own_builds += pthread_equal(pthread_self(), main_thread) != 0;
  hold();
}

static void hold_read(void *bytes, size_t size) {
  (void)bytes;
  (void)size;
  hold();
}

static void await_hold(void) {
  const struct timespec end = deadline();
  assert_int_equal(sem_timedwait(&compiling, &end), 0);
}

static void let_go(const test_device *device) {
  assert_false(gave_up);
  sem_post(&may_go_on);
  ASSERT_OK(tw_context_wait_for_compiles(device->context, &failure));
}

static int set_up(void **state) {
  main_thread = pthread_self();
  sem_init(&compiling, 0, 0);
  sem_init(&may_go_on, 0, 0);
  is_held = true;
  gave_up = false;
  own_builds = 0;
  spy.on_build = hold_build;
  spy.on_read = NULL;
  return scratch_setup(state);
}

// Its first call has returned, and that call's own kernel is in the compiler.
static test_device open_in_mid_compile(void) {
  test_device device = open_with_options_and_tuning(IN_BACKGROUND, TUNED);
  ASSERT_OK(run_case(&device, &PLAIN, &failure));
  await_hold();
  return device;
}

// How many kernels a right call launches: OWN_KERNEL has a second, for its parts of k.
static long launches_of(const test_device *device, const matmul_case *spec) {
  const long before = spy.launches;
  ASSERT_OK(run_case(device, spec, &failure));
  return spy.launches - before;
}

static void only_the_first_call_waits_whatever_the_sizes_alignment_and_batch(void **state) {
  (void)state;
  test_device device = open_in_mid_compile();
  // As if the thread were in a feature's trial, or at the program table or the tuning file.
  tw_context *context = device.context;
  tw_mutex *const locks[] = {&context->guard.trial_lock, &context->guard.lock,
                             &context->programs.lock, &context->tuning_lock};
  for (size_t nth = 0; nth < TW_COUNT(locks); nth++) tw_mutex_lock(locks[nth]);
  ASSERT_MATMUL(&device, .problem = {.m = 1, .n = 1, .k = 1, .alpha = 1});
  ASSERT_MATMUL(&device, .problem = {.m = 5, .n = 7, .k = 0, .alpha = 1, .beta = 2});
  ASSERT_MATMUL(&device, .problem = {.m = 301, .n = 3, .k = 1100, .alpha = 2, .beta = 3},
                .pitch = PITCH_ODD);
  ASSERT_MATMUL(
      &device, .problem = {.m = 9, .n = 600, .k = 17, .alpha = 1, .batch_rank = 2, .batch = {2, 3}},
      .broadcast = 1 << TW_ROLE_B);
  for (size_t nth = 0; nth < TW_COUNT(locks); nth++) tw_mutex_unlock(locks[nth]);
  assert_int_equal(own_builds, 1);
  assert_false(gave_up);
  sem_post(&may_go_on);
  test_device_close(&device);
}

static void a_kernel_takes_over_only_after_its_first_launch(void **state) {
  (void)state;
  spy.on_build = NULL;
  spy.on_read = hold_read;
  test_device device = open_in_mid_compile();
  assert_int_equal(launches_of(&device, &PLAIN), 1);
  let_go(&device);
  assert_int_equal(launches_of(&device, &PLAIN), 2);
  assert_int_equal(stats_of(&device).misses, 2);
  assert_false(logged("its own"));
  test_device_close(&device);
}

static void a_new_size_borrows_the_kernel_of_one_near_it(void **state) {
  (void)state;
  test_device device = open_in_mid_compile();
  let_go(&device);
  // With that lock, the thread stands still at the start of its next order.
  tw_mutex_lock(&device.context->tuning_lock);
  matmul_case other = PLAIN;
  other.problem.k = 36;
  assert_int_equal(launches_of(&device, &other), 2);
  other.problem.k = 64;
  assert_int_equal(launches_of(&device, &other), 1);
  tw_mutex_unlock(&device.context->tuning_lock);
  assert_int_equal(own_builds, 1);
  test_device_close(&device);
}

static void a_call_that_finds_no_scratch_does_not_wait_either(void **state) {
  (void)state;
  test_device device = open_in_mid_compile();
  let_go(&device);
  tw_pool *pool = &device.context->pool;
  tw_pool_slice *all = NULL;
  const tw_submission submission = {.queue = device.queue, .in_order = true};
  ASSERT_OK(tw_pool_borrow(pool, &submission, pool->limit, &all, &failure));
  assert_non_null(all);
  tw_mutex_lock(&device.context->tuning_lock);
  assert_int_equal(launches_of(&device, &PLAIN), 1);
  tw_mutex_unlock(&device.context->tuning_lock);
  tw_pool_return(pool, all, NULL);
  assert_int_equal(own_builds, 1);
  test_device_close(&device);
}

static void a_sweep_of_thousands_of_sizes_allocates_nothing(void **state) {
  (void)state;
  enum { SIZES = 3000 };
  test_device device = open_in_mid_compile();
  job work;
  tw_problem *problem = job_create(
      &device, &(matmul_case){.problem = {.m = 2, .n = 2, .k = SIZES, .alpha = 1}}, &work);
  const long allocations = spy.memory.calls;
  for (size_t k = 1; k <= SIZES; k++) {
    problem->k = k;
    ASSERT_OK(tw_matmul(device.context, device.queue, problem, 0, NULL, NULL, &failure));
  }
  assert_int_equal(spy.memory.calls, allocations);
  ASSERT_OK(device_case_verify(&work.run, &failure));
  const tw_backlog *backlog = &device.context->backlog;
  assert_int_equal(backlog->end - backlog->first, TW_MAX_ORDERS);
  // The latest orders stay, each of them once.
  const uint64_t orders = backlog->end;
  ASSERT_OK(tw_matmul(device.context, device.queue, problem, 0, NULL, NULL, &failure));
  assert_int_equal(backlog->end, orders);
  clFinish(device.queue);
  job_release(&work);
  assert_false(gave_up);
  sem_post(&may_go_on);
  test_device_close(&device);
}

static void plans_and_pinned_calls_wait_for_their_own_kernel(void **state) {
  (void)state;
  test_device device = open_with_options_and_tuning(IN_BACKGROUND, TUNED);
  assert_int_equal(launches_of(&device, &SMALL) > 2, true);  // its proof launches too
  assert_int_equal(launches_of(&device, &SMALL), 2);
  tw_plan *plan = plan_for(&device, PLAIN.problem);
  assert_non_null(strstr(tw_plan_config(plan), "split_k=4"));
  tw_plan_destroy(plan);
  assert_int_equal(launches_of(&device, &PLAIN), 2);
  assert_int_equal(stats_of(&device).misses, own_builds);
  assert_int_equal(device.context->generals.count, 0);
  test_device_close(&device);
}

static double plus_row(double value, size_t row, size_t col) {
  (void)col;
  return value + (double)row;
}

static void the_callers_epilogue_need_not_outlast_the_call(void **state) {
  (void)state;
  static const char SOURCE[] = "float epilogue(float x, uint row, uint col) { return x + row; }";
  test_device device = open_in_mid_compile();
  char text[sizeof SOURCE];
  memcpy(text, SOURCE, sizeof text);
  matmul_case spec = {.problem = {.m = 1, .n = 48, .k = 32, .alpha = 1, .epilogue_source = text},
                      .epilogue = plus_row};
  ASSERT_OK(run_case(&device, &spec, &failure));
  memset(text, '?', sizeof text - 1);
  ASSERT_FAILS(run_case(&device, &spec, &failure), TW_COMPILE_FAILED, "does not compile");
  let_go(&device);
  assert_int_equal(stats_of(&device).misses, own_builds + 2);
  assert_false(logged("no kernel of its own"));
  spec.problem.epilogue_source = SOURCE;
  ASSERT_OK(run_case(&device, &spec, &failure));
  test_device_close(&device);
}

static void a_size_whose_kernels_all_fail_keeps_the_general_one(void **state) {
  (void)state;
  test_device device = open_in_mid_compile();
  // Not even the general kernel's program is at hand to the selector.
  tw_program **programs = device.context->programs.programs;
  tw_program_release(programs[0]);
  programs[0] = NULL;
  spy.failed_builds = 1000;
  let_go(&device);
  spy.failed_builds = 0;
  assert_true(logged("warning: 40x48x32 has no kernel of its own"));
  const uint64_t orders = device.context->backlog.end;
  assert_int_equal(launches_of(&device, &PLAIN), 1);
  assert_int_equal(device.context->backlog.end, orders);
  test_device_close(&device);
}

static void *let_go_once_stopping(void *argument) {
  tw_backlog *backlog = argument;
  for (bool is_stopping = false; !is_stopping; sched_yield()) {
    tw_mutex_lock(&backlog->lock);
    is_stopping = backlog->is_stopping;
    tw_mutex_unlock(&backlog->lock);
  }
  sem_post(&may_go_on);
  return NULL;
}

static void destroying_in_mid_compile_drops_the_rest_and_leaves_nothing(void **state) {
  (void)state;
  const long blocks = spy.memory.live;
  const long objects = spy.opencl.live;
  test_device device = open_in_mid_compile();
  ASSERT_MATMUL(&device, .problem = {.m = 1, .n = 300, .k = 300, .alpha = 1});
  const long builds = spy.builds;
  pthread_t helper;
  assert_int_equal(pthread_create(&helper, NULL, let_go_once_stopping, &device.context->backlog),
                   0);
  test_device_close(&device);
  assert_int_equal(pthread_join(helper, NULL), 0);
  assert_false(gave_up);
  assert_int_equal(spy.builds, builds);
  assert_int_equal(spy.memory.live, blocks);
  assert_int_equal(spy.opencl.live, objects);
}

typedef struct caller {
  const test_device *device;
  job work;
  pthread_t thread;
  tw_error error;
} caller;

static void *call_through_the_switch(void *argument) {
  caller *self = argument;
  tw_context *context = self->device->context;
  for (int round = 0; round < 40 && self->error.status == TW_OK; round++) {
    if (round == 30) tw_context_wait_for_compiles(context, &self->error);
    if (tw_matmul(context, self->device->queue, &self->work.run.problem, 0, NULL, NULL,
                  &self->error) == TW_OK)
      device_case_verify(&self->work.run, &self->error);
  }
  return NULL;
}

static void threads_share_the_general_kernel_and_the_switch(void **state) {
  (void)state;
  is_held = false;
  test_device device = open_with_options_and_tuning(IN_BACKGROUND, TUNED);
  caller callers[4];
  for (size_t nth = 0; nth < TW_COUNT(callers); nth++) {
    callers[nth] = (caller){&device};
    job_create(&device, &PLAIN, &callers[nth].work);
    assert_int_equal(
        pthread_create(&callers[nth].thread, NULL, call_through_the_switch, &callers[nth]), 0);
  }
  for (size_t nth = 0; nth < TW_COUNT(callers); nth++) {
    assert_int_equal(pthread_join(callers[nth].thread, NULL), 0);
    if (callers[nth].error.status != TW_OK) fail_msg("%s", callers[nth].error.message);
    job_release(&callers[nth].work);
  }
  assert_int_equal(stats_of(&device).misses, 2);
  assert_int_equal(device.context->generals.count, 1);
  assert_int_equal(launches_of(&device, &PLAIN), 2);
  test_device_close(&device);
}

static void a_warmed_cache_has_both_kernels_and_each_is_launched_ahead(void **state) {
  (void)state;
  tw_context_options options = IN_BACKGROUND;
  options.cache_dir = scratch_path("cache");
  test_device device = open_with_options_and_tuning(options, TUNED);
  tw_problem problem = PLAIN.problem;
  problem.struct_size = sizeof problem;
  ASSERT_OK(tw_disk_cache_warm(device.context, &problem, &failure));
  test_device_close(&device);

  device = open_with_options_and_tuning(options, TUNED);
  ASSERT_OK(run_case(&device, &PLAIN, &failure));
  await_hold();
  const long launches = spy.launches;
  let_go(&device);
  assert_int_equal(spy.launches, launches + 2);
  assert_int_equal(stats_of(&device).disk_hits, 2);
  assert_int_equal(stats_of(&device).misses, 0);
  test_device_close(&device);
}

static void the_environment_turns_it_on_and_it_is_off_by_default(void **state) {
  (void)state;
  is_held = false;
  for (size_t is_on = 0; is_on < 2; is_on++) {
    if (is_on) tw_environment_set("TILEWRIGHT_BACKGROUND", "1");
    test_device device =
        open_with_options_and_tuning((tw_context_options){.portable_only = true}, TUNED);
    tw_environment_set("TILEWRIGHT_BACKGROUND", NULL);
    ASSERT_OK(run_case(&device, &PLAIN, &failure));
    ASSERT_OK(tw_context_wait_for_compiles(device.context, &failure));
    assert_int_equal(stats_of(&device).misses, 1 + is_on);
    test_device_close(&device);
  }
  ASSERT_FAILS(tw_context_wait_for_compiles(NULL, &failure), TW_INVALID_ARGUMENT,
               "context is NULL");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, scratch_teardown)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(only_the_first_call_waits_whatever_the_sizes_alignment_and_batch),
      TEST(a_kernel_takes_over_only_after_its_first_launch),
      TEST(a_new_size_borrows_the_kernel_of_one_near_it),
      TEST(a_call_that_finds_no_scratch_does_not_wait_either),
      TEST(a_sweep_of_thousands_of_sizes_allocates_nothing),
      TEST(plans_and_pinned_calls_wait_for_their_own_kernel),
      TEST(the_callers_epilogue_need_not_outlast_the_call),
      TEST(a_size_whose_kernels_all_fail_keeps_the_general_one),
      TEST(destroying_in_mid_compile_drops_the_rest_and_leaves_nothing),
      TEST(threads_share_the_general_kernel_and_the_switch),
      TEST(a_warmed_cache_has_both_kernels_and_each_is_launched_ahead),
      TEST(the_environment_turns_it_on_and_it_is_off_by_default),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
