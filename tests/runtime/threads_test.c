#include <pthread.h>
#include <semaphore.h>
#include <time.h>

#include "fixture.h"

enum { THREADS = 8, ROUNDS = 25 };

// cmocka cannot fail on another thread, so a worker only notes what happened.
typedef struct worker {
  const test_device *device;
  tw_plan *plan;  // if NULL, it calls tw_matmul
  cl_command_queue queue;
  pthread_barrier_t *start;
  job work;
  pthread_t thread;
  tw_error error;
} worker;

static void *work_rounds(void *argument) {
  worker *self = argument;
  if (self->start) pthread_barrier_wait(self->start);
  const tw_problem *problem = &self->work.run.problem;
  for (int round = 0; round < ROUNDS && self->error.status == TW_OK; round++) {
    cl_event done = NULL;
    if (self->plan) {
      tw_plan_run(self->plan, self->queue, problem, 0, NULL, &done, &self->error);
    } else {
      tw_matmul(self->device->context, self->queue, problem, 0, NULL, &done, &self->error);
    }
    if (!done) break;
    clWaitForEvents(1, &done);
    clReleaseEvent(done);
    device_case_verify(&self->work.run, &self->error);
  }
  return NULL;
}

static void finish(worker *self) {
  assert_int_equal(pthread_join(self->thread, NULL), 0);
  if (self->error.status != TW_OK) fail_msg("%s", self->error.message);
  job_release(&self->work);
}

// Some of the threads share an in-order queue, some an out-of-order one, and some have their own.
static void race(const test_device *device, matmul_case spec, tw_plan *plan) {
  cl_command_queue queues[] = {new_queue(device, true), new_queue(device, false),
                               new_queue(device, true), new_queue(device, true)};
  const size_t queue_of[THREADS] = {0, 0, 0, 1, 1, 1, 2, 3};
  pthread_barrier_t start;
  pthread_barrier_init(&start, NULL, THREADS);
  worker workers[THREADS];
  for (size_t nth = 0; nth < THREADS; nth++) {
    workers[nth] = (worker){device, plan, queues[queue_of[nth]], .start = &start};
    spec.seed = nth + 1;
    job_create(device, &spec, &workers[nth].work);
    assert_int_equal(pthread_create(&workers[nth].thread, NULL, work_rounds, &workers[nth]), 0);
  }
  for (size_t nth = 0; nth < THREADS; nth++) finish(&workers[nth]);
  pthread_barrier_destroy(&start);
  for (size_t nth = 0; nth < 4; nth++) clReleaseCommandQueue(queues[nth]);
}

static void eight_threads_make_the_same_first_call_with_one_compile(void **state) {
  (void)state;
  const char *directory = scratch_path("cache");
  test_device device =
      open_logged((tw_context_options){.cache_dir = directory, .portable_only = true});
  const long builds = spy.builds;
  race(&device, PLAIN, NULL);
  assert_int_equal(spy.builds, builds + 1);
  assert_int_equal(stats_of(&device).memory_hits, THREADS * ROUNDS - 1);
  scratch_only_file(directory);
  test_device_close(&device);
}

static void threads_share_a_plan_and_the_pool(void **state) {
  (void)state;
  test_device device = open_logged((tw_context_options){0});
  matmul_case spec = SPLIT;
  spec.problem.m = 8;
  tw_problem problem = SPLIT.problem;
  problem.struct_size = sizeof problem;
  tw_plan *plan = NULL;
  ASSERT_OK(tw_plan_create(device.context, &problem, &plan, &failure));
  race(&device, spec, plan);
  tw_plan_destroy(plan);
  test_device_close(&device);
}

static sem_t compiling;
static sem_t may_go_on;
static atomic_bool gave_up;

static void hold_the_compiler(void) {
  spy.on_build = NULL;
  sem_post(&compiling);
  if (sem_timedwait(&may_go_on, &(struct timespec){time(NULL) + 60, 0}) != 0) gave_up = true;
}

static void a_compile_does_not_stall_warm_calls(void **state) {
  (void)state;
  test_device device = open_logged((tw_context_options){.portable_only = true});
  ASSERT_OK(run_case(&device, &PLAIN, &failure));
  sem_init(&compiling, 0, 0);
  sem_init(&may_go_on, 0, 0);
  spy.on_build = hold_the_compiler;
  worker cold = {&device, .queue = device.queue};
  matmul_case spec = SPLIT;
  spec.problem.m = 8;
  job_create(&device, &spec, &cold.work);
  assert_int_equal(pthread_create(&cold.thread, NULL, work_rounds, &cold), 0);
  sem_wait(&compiling);
  ASSERT_OK(run_case(&device, &PLAIN, &failure));
  assert_false(gave_up);
  sem_post(&may_go_on);
  finish(&cold);
  test_device_close(&device);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SCRATCH_TEST(eight_threads_make_the_same_first_call_with_one_compile),
      cmocka_unit_test(threads_share_a_plan_and_the_pool),
      cmocka_unit_test(a_compile_does_not_stall_warm_calls),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
