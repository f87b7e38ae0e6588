// Events, queues of both kinds, and the scratch that calls on them share.

#include "fixture.h"
#include "platform/clock.h"
#include "runtime/context.h"

static cl_int state_of(cl_event event) {
  cl_int state = 0;
  assert_int_equal(
      clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL), 0);
  return state;
}

static void open_gate(cl_event gate) {
  assert_int_equal(clSetUserEventStatus(gate, CL_COMPLETE), 0);
  clReleaseEvent(gate);
}

static void await(cl_event event) {
  assert_int_equal(clWaitForEvents(1, &event), 0);
  clReleaseEvent(event);
}

// Each job has data of its own, so two that shared scratch would spoil each other's sums.
static void assert_gated_calls_are_right(const test_device *device, cl_command_queue *queues,
                                         size_t queue_count) {
  enum { JOBS = 6 };
  job jobs[JOBS];
  cl_event done[JOBS];
  for (size_t nth = 0; nth < JOBS; nth++) {
    matmul_case spec = SPLIT;
    spec.seed = nth + 1;
    spec.problem.beta = 1;
    job_create(device, &spec, &jobs[nth]);
  }
  const long launches = spy.launches;
  cl_event gate = clCreateUserEvent(device->opencl, NULL);
  for (size_t nth = 0; nth < JOBS; nth++) {
    cl_command_queue queue = queues[nth % queue_count];
    ASSERT_OK(
        tw_matmul(device->context, queue, &jobs[nth].run.problem, 1, &gate, &done[nth], &failure));
    clFlush(queue);
  }
  assert_true(spy.launches >= launches + 2 * JOBS);
  tw_sleep(0.02);
  for (size_t nth = 0; nth < JOBS; nth++) assert_true(state_of(done[nth]) > CL_RUNNING);
  open_gate(gate);
  for (size_t nth = 0; nth < JOBS; nth++) {
    await(done[nth]);
    ASSERT_OK(device_case_verify(&jobs[nth].run, &failure));
    job_release(&jobs[nth]);
  }
  for (size_t nth = 0; nth < queue_count; nth++) clReleaseCommandQueue(queues[nth]);
}

static void two_kernels_keep_their_order_on_an_out_of_order_queue(void **state) {
  assert_gated_calls_are_right(*state, (cl_command_queue[]){new_queue(*state, false)}, 1);
}

static void in_order_queues_do_not_share_scratch(void **state) {
  cl_command_queue queues[] = {new_queue(*state, true), new_queue(*state, true)};
  assert_gated_calls_are_right(*state, queues, 2);
}

static void a_compile_does_not_wait_for_the_callers_queue(void **state) {
  (void)state;
  test_device device = open_logged((tw_context_options){0});
  job work;
  const tw_problem *problem = job_create(&device, &PLAIN, &work);
  cl_event gate = clCreateUserEvent(device.opencl, NULL);
  assert_int_equal(clEnqueueBarrierWithWaitList(device.queue, 1, &gate, NULL), 0);
  ASSERT_OK(tw_matmul(device.context, device.queue, problem, 0, NULL, NULL, &failure));
  tw_context_destroy(device.context);  // and what is enqueued outlives the context
  device.context = NULL;
  open_gate(gate);
  ASSERT_OK(device_case_verify(&work.run, &failure));
  job_release(&work);
  test_device_close(&device);
}

static void an_empty_call_completes_its_event_after_its_wait_list(void **state) {
  const test_device *device = *state;
  const tw_problem problem = {sizeof problem, .m = 0, .n = 8, .k = 8, .alpha = 1};
  for (int in_order = 0; in_order < 2; in_order++) {
    cl_command_queue queue = new_queue(device, in_order);
    cl_event gate = clCreateUserEvent(device->opencl, NULL);
    cl_event done = NULL;
    ASSERT_OK(tw_matmul(device->context, queue, &problem, 0, NULL, &done, &failure));
    await(done);
    ASSERT_OK(tw_matmul(device->context, queue, &problem, 1, &gate, &done, &failure));
    clFlush(queue);
    assert_true(state_of(done) > CL_COMPLETE);
    open_gate(gate);
    await(done);
    clReleaseCommandQueue(queue);
  }
}

static void the_callers_workspace_is_used_and_must_be_large_enough(void **state) {
  const test_device *device = *state;
  job work;
  tw_problem *problem = job_create(device, &SPLIT, &work);
  tw_plan *plan = NULL;
  ASSERT_OK(tw_plan_create(device->context, problem, &plan, &failure));
  const size_t bytes = tw_plan_workspace_size(plan);
  assert_true(bytes > 0);
  problem->workspace = clCreateBuffer(device->opencl, 0, bytes - 1, NULL, NULL);
  ASSERT_FAILS(tw_plan_run(plan, device->queue, problem, 0, NULL, NULL, &failure),
               TW_INVALID_ARGUMENT, "workspace: the buffer is too small");
  clReleaseMemObject(problem->workspace);
  problem->workspace = clCreateBuffer(device->opencl, 0, bytes, NULL, NULL);
  cl_command_queue queue = new_queue(device, true);
  const long buffer_bytes = spy.buffer_bytes;
  ASSERT_OK(tw_plan_run(plan, queue, problem, 0, NULL, NULL, &failure));
  assert_int_equal(spy.buffer_bytes, buffer_bytes);
  clFinish(queue);
  ASSERT_OK(device_case_verify(&work.run, &failure));
  clReleaseCommandQueue(queue);
  clReleaseMemObject(problem->workspace);
  tw_plan_destroy(plan);
  job_release(&work);
}

// NULL if the pool has none free. The slice is then in use until `done`, if the pool asks for that.
static cl_mem use_scratch(tw_pool *pool, cl_command_queue queue, bool in_order, size_t bytes,
                          cl_event done) {
  tw_pool_slice *slice = NULL;
  ASSERT_OK(tw_pool_borrow(pool, &(tw_submission){.queue = queue, .in_order = in_order}, bytes,
                           &slice, &failure));
  assert_true(pool->bytes <= pool->limit);
  if (!slice) return NULL;
  assert_true(slice->bytes >= bytes);
  tw_pool_return(pool, slice, slice->needs_event ? done : NULL);
  return slice->buffer;
}

static void a_slice_is_reused_only_by_its_queue_or_once_its_work_is_complete(void **state) {
  (void)state;
  test_device device = open_logged((tw_context_options){0});
  tw_pool *pool = &device.context->pool;
  cl_command_queue other = new_queue(&device, true);
  cl_event gate = clCreateUserEvent(device.opencl, NULL);
  assert_int_equal(clEnqueueBarrierWithWaitList(device.queue, 1, &gate, NULL), 0);
  for (size_t bytes = 1; bytes < pool->limit; bytes *= 3) {
    assert_non_null(use_scratch(pool, device.queue, true, bytes, gate));
  }
  cl_mem all = use_scratch(pool, device.queue, true, pool->limit, gate);
  assert_non_null(all);
  assert_ptr_equal(use_scratch(pool, device.queue, true, 1, gate), all);
  assert_null(use_scratch(pool, device.queue, true, pool->limit + 1, gate));
  assert_null(use_scratch(pool, other, true, 1, NULL));
  assert_null(use_scratch(pool, other, false, 1, NULL));
  open_gate(gate);
  clFinish(device.queue);

  gate = clCreateUserEvent(device.opencl, NULL);
  assert_ptr_equal(use_scratch(pool, other, false, pool->limit, gate), all);
  assert_null(use_scratch(pool, other, false, 1, NULL));
  open_gate(gate);
  gate = clCreateUserEvent(device.opencl, NULL);
  assert_non_null(use_scratch(pool, other, false, 1, gate));
  assert_non_null(use_scratch(pool, other, false, pool->limit / 2, gate));
  open_gate(gate);
  clReleaseCommandQueue(other);
  test_device_close(&device);
}

static void a_growing_need_on_a_busy_queue_leaves_few_slices_behind(void **state) {
  (void)state;
  test_device device = open_logged((tw_context_options){0});
  tw_pool *pool = &device.context->pool;
  cl_event gate = clCreateUserEvent(device.opencl, NULL);
  assert_int_equal(clEnqueueBarrierWithWaitList(device.queue, 1, &gate, NULL), 0);
  assert_non_null(use_scratch(pool, NULL, false, 1, gate));
  const long before = spy.buffer_bytes;
  for (size_t bytes = TW_MIN_SLICE_BYTES; bytes < pool->limit; bytes += TW_MIN_SLICE_BYTES) {
    assert_non_null(use_scratch(pool, device.queue, true, bytes, gate));
  }
  assert_in_range(spy.buffer_bytes - before, 1, 2 * pool->limit);
  open_gate(gate);
  test_device_close(&device);
}

static void a_call_allocates_only_its_stated_workspace_also_at_ten_times_k(void **state) {
  (void)state;
  test_device device = open_logged((tw_context_options){0});
  const matmul_case *const specs[] = {&PLAIN, &SPLIT};
  for (size_t nth = 0; nth < 4; nth++) {
    matmul_case spec = *specs[nth / 2];
    spec.problem.k = nth % 2 ? 40960 : 4096;
    job work;
    tw_problem *problem = job_create(&device, &spec, &work);
    tw_plan *plan = NULL;
    ASSERT_OK(tw_plan_create(device.context, problem, &plan, &failure));
    // Known-answer runs have had buffers of their own, once.
    const long before = spy.buffer_bytes;
    const size_t stated = tw_plan_workspace_size(plan);
    ASSERT_OK(tw_matmul(device.context, device.queue, problem, 0, NULL, NULL, &failure));
    assert_in_range(spy.buffer_bytes - before, 0, stated ? 2 * stated + TW_MIN_SLICE_BYTES : 0);
    ASSERT_OK(device_case_verify(&work.run, &failure));
    tw_plan_destroy(plan);
    job_release(&work);
  }
  test_device_close(&device);
}

static void queues_that_come_and_go_do_not_drain_the_pool(void **state) {
  const test_device *device = *state;
  job work;
  const tw_problem *problem = job_create(device, &SPLIT, &work);
  for (int nth = 0; nth < 100; nth++) {
    cl_command_queue queue = new_queue(device, true);
    ASSERT_OK(tw_matmul(device->context, queue, problem, 0, NULL, NULL, &failure));
    clFinish(queue);
    clReleaseCommandQueue(queue);
  }
  assert_true(device->context->pool.places < 32);
  ASSERT_OK(device_case_verify(&work.run, &failure));
  job_release(&work);
}

static void with_no_scratch_free_a_call_needs_none_or_says_why_it_must(void **state) {
  (void)state;
  test_device device = open_with_tuning("40x48x512 | stage_k=32,split_k=4\n");
  job work;
  tw_problem *problem = job_create(&device, &SPLIT, &work);
  problem->config = NULL;
  tw_plan *plan = NULL;
  ASSERT_OK(tw_plan_create(device.context, problem, &plan, &failure));
  assert_true(tw_plan_workspace_size(plan) > 0);
  tw_pool *pool = &device.context->pool;
  cl_event gate = clCreateUserEvent(device.opencl, NULL);
  assert_non_null(use_scratch(pool, NULL, false, pool->limit, gate));
  ASSERT_OK(tw_plan_run(plan, device.queue, problem, 0, NULL, NULL, &failure));
  ASSERT_OK(device_case_verify(&work.run, &failure));
  problem->config = tw_plan_config(plan);
  ASSERT_FAILS(tw_matmul(device.context, device.queue, problem, 0, NULL, NULL, &failure),
               TW_OUT_OF_MEMORY, "pass a workspace");
  open_gate(gate);
  ASSERT_OK(tw_matmul(device.context, device.queue, problem, 0, NULL, NULL, &failure));
  ASSERT_OK(device_case_verify(&work.run, &failure));
  tw_plan_destroy(plan);
  job_release(&work);
  test_device_close(&device);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(two_kernels_keep_their_order_on_an_out_of_order_queue),
      cmocka_unit_test(in_order_queues_do_not_share_scratch),
      cmocka_unit_test(a_compile_does_not_wait_for_the_callers_queue),
      cmocka_unit_test(an_empty_call_completes_its_event_after_its_wait_list),
      cmocka_unit_test(the_callers_workspace_is_used_and_must_be_large_enough),
      cmocka_unit_test(a_slice_is_reused_only_by_its_queue_or_once_its_work_is_complete),
      cmocka_unit_test(a_growing_need_on_a_busy_queue_leaves_few_slices_behind),
      cmocka_unit_test(a_call_allocates_only_its_stated_workspace_also_at_ten_times_k),
      cmocka_unit_test(queues_that_come_and_go_do_not_drain_the_pool),
      SCRATCH_TEST(with_no_scratch_free_a_call_needs_none_or_says_why_it_must),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
