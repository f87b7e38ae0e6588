// A million mixed calls. It runs only with TILEWRIGHT_TEST_HUGE=1.
#include <sys/resource.h>

#include "base/paths.h"
#include "base/random.h"
#include "fixture.h"

enum {
  CALLS = 1000000,
  SETTLED_AFTER = CALLS / 4,
  CALLS_IN_FLIGHT = 50,
  SLACK_KIB = 2048,
  SLACK_BLOCKS = 64
};

static long peak_kib(void) {
  struct rusage usage;
  assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
  return usage.ru_maxrss;
}

// More shapes than the table of choices holds, with plans, events, scratch, no-ops and bad calls.
static void mixed_call(const test_device *device, cl_command_queue queue, tw_problem problem,
                       uint64_t *random) {
  problem.m = tw_random(random) % (problem.m + 1);
  problem.n = 1 + tw_random(random) % problem.n;
  problem.k = tw_random(random) % 64;
  const uint64_t kind = tw_random(random) % 8;
  cl_event done = NULL;
  tw_plan *plan = NULL;
  if (kind == 0) {
    problem.a.ld = 1;
    problem.k = 2;
    assert_int_equal(tw_matmul(device->context, queue, &problem, 0, NULL, &done, NULL),
                     TW_INVALID_ARGUMENT);
  } else if (kind == 1) {
    ASSERT_OK(tw_plan_create(device->context, &problem, &plan, &failure));
    ASSERT_OK(tw_plan_run(plan, queue, &problem, 0, NULL, &done, &failure));
  } else {
    ASSERT_OK(
        tw_matmul(device->context, queue, &problem, 0, NULL, kind % 2 ? &done : NULL, &failure));
  }
  tw_plan_destroy(plan);
  if (done) clReleaseEvent(done);
}

static void a_million_calls_do_not_grow_memory(void **state) {
  if (!tw_environment("TILEWRIGHT_TEST_HUGE")) skip();
  const test_device *device = *state;
  const matmul_case specs[] = {
      {.problem = {.m = 40, .n = 48, .k = 64, .alpha = 1}, .pitch = PITCH_ALIGNED},
      {.problem = SPLIT.problem, .pitch = PITCH_ALIGNED}};
  job jobs[2];
  cl_command_queue queues[] = {new_queue(device, true), new_queue(device, false)};
  for (size_t nth = 0; nth < 2; nth++) job_create(device, &specs[nth], &jobs[nth]);
  uint64_t random = 1;
  long settled_kib = 0;
  long settled_blocks = 0;
  for (long nth = 0; nth < CALLS; nth++) {
    cl_command_queue queue = queues[nth / CALLS_IN_FLIGHT % 2];
    mixed_call(device, queue, jobs[nth % 2].run.problem, &random);
    if ((nth + 1) % CALLS_IN_FLIGHT == 0) assert_int_equal(clFinish(queue), 0);
    if (nth != SETTLED_AFTER) continue;
    settled_kib = peak_kib();
    settled_blocks = spy.memory.live;
  }
  print_message("peak memory went from %ld to %ld KiB, and our blocks from %ld to %ld\n",
                settled_kib, peak_kib(), settled_blocks, (long)spy.memory.live);
  assert_true(peak_kib() <= settled_kib + SLACK_KIB);
  assert_true(spy.memory.live <= settled_blocks + SLACK_BLOCKS);
  for (size_t nth = 0; nth < 2; nth++) {
    ASSERT_OK(
        tw_matmul(device->context, device->queue, &jobs[nth].run.problem, 0, NULL, NULL, &failure));
    ASSERT_OK(device_case_verify(&jobs[nth].run, &failure));
    job_release(&jobs[nth]);
    clReleaseCommandQueue(queues[nth]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_million_calls_do_not_grow_memory)};
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
