// Makes each OpenCL call and each allocation fail in turn. One program is really compiled, and
// stands in for those of the hundreds of contexts that follow.
#include <tilewright/tune.h>

#include "cache/disk.h"
#include "fixture.h"

// Past its share, the tuner only repeats the calls that it times.
enum { MAX_FAULTS = 1000, TUNER_FAULTS = 250 };

typedef struct scene {
  test_device device;  // its context is the scenario's to create
  tw_context_options options;
  const tw_problem *problem;
  cl_command_queue queue;
} scene;

typedef tw_status (*scenario)(scene *stage, tw_error *error);

static tw_status open_context(scene *stage, tw_error *error) {
  if (stage->device.context) return TW_OK;
  return tw_context_create(stage->device.opencl, NULL, &stage->options, &stage->device.context,
                           error);
}

static tw_status call(scene *stage, tw_error *error) {
  tw_plan *plan = NULL;
  cl_event done = NULL;
  tw_status status = open_context(stage, error);
  if (status == TW_OK) status = tw_plan_create(stage->device.context, stage->problem, &plan, error);
  if (status == TW_OK) {
    status = tw_plan_run(plan, stage->queue, stage->problem, 0, NULL, &done, error);
  }
  assert_true((done != NULL) == (status == TW_OK));
  if (done) clReleaseEvent(done);
  tw_plan_destroy(plan);
  return status;
}

static tw_status tune(scene *stage, tw_error *error) {
  const tw_tune_options options = {sizeof options, .budget_seconds = 1e-9};
  const tw_status status = open_context(stage, error);
  if (status != TW_OK) return status;
  return tw_tune(stage->device.context, stage->problem, &options, NULL, error);
}

// One run with the nth call failing. False if there were not that many.
static bool survive(scene *stage, scenario act, spy_counter *counter, long nth) {
  const long blocks = spy.memory.live;
  const long handles = spy.opencl.live;
  job work;
  stage->problem = job_create(&stage->device, &SMALL, &work);
  tw_error error = {0};
  counter->fail_in = nth;
  const tw_status status = act(stage, &error);
  const bool failed = atomic_exchange(&counter->fail_in, 0) == 0;
  if (status != TW_OK && (!failed || status != TW_OUT_OF_MEMORY || error.status != status)) {
    fail_msg("fault %ld gives %s: %s", nth, tw_status_name(status), error.message);
  }
  clFinish(stage->queue);
  if (act == call) {
    if (status != TW_OK) ASSERT_OK(call(stage, &failure));
    clFinish(stage->queue);
    ASSERT_OK(device_case_verify(&work.run, &failure));
  }
  tw_context_destroy(stage->device.context);
  stage->device.context = NULL;
  job_release(&work);
  if (spy.memory.live != blocks || spy.opencl.live != handles) {
    fail_msg("fault %ld leaks %ld blocks and %ld handles", nth, spy.memory.live - blocks,
             spy.opencl.live - handles);
  }
  return failed;
}

static scene open_scene(void) {
  scene stage = {open_logged((tw_context_options){.portable_only = true}),
                 .options = logging((tw_context_options){.cache_dir = scratch_path("cache"),
                                                         .tuning_file = scratch_path("tuning"),
                                                         .portable_only = true})};
  stand_in_for_every_program(&stage.device, &SMALL);
  tw_context_destroy(stage.device.context);
  stage.device.context = NULL;
  stage.queue = new_queue(&stage.device, false);
  return stage;
}

static void sweep(scene *stage, scenario act, bool cold) {
  const long limit = act == tune ? TUNER_FAULTS : MAX_FAULTS;
  spy_counter *const counters[] = {&spy.opencl, &spy.memory};
  for (size_t kind = 0; kind < 2; kind++) {
    long nth = 0;
    do {
      tw_cache_usage removed;
      if (cold) ASSERT_OK(tw_cache_clear(stage->options.cache_dir, &removed, &failure));
    } while (survive(stage, act, counters[kind], ++nth) && nth < limit);
    assert_true(act == tune || nth < limit);
    print_message("%ld %s failed in turn\n", nth - 1, kind ? "allocations" : "OpenCL calls");
    assert_true(nth > 10);
  }
  stop_standing_in();
  clReleaseCommandQueue(stage->queue);
  test_device_close(&stage->device);
}

static void a_first_call_survives_every_fault(void **state) {
  (void)state;
  scene stage = open_scene();
  sweep(&stage, call, true);
}

static void a_cached_call_survives_every_fault(void **state) {
  (void)state;
  scene stage = open_scene();
  survive(&stage, call, &spy.opencl, 0);
  sweep(&stage, call, false);
}

static void the_tuner_survives_every_fault(void **state) {
  (void)state;
  scene stage = open_scene();
  sweep(&stage, tune, false);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SCRATCH_TEST(a_first_call_survives_every_fault),
      SCRATCH_TEST(a_cached_call_survives_every_fault),
      SCRATCH_TEST(the_tuner_survives_every_fault),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
