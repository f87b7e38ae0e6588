// What a call with a pack does when scratch is short: smaller panels, and then another kernel.
#include <tilewright/binding.h>

#include "fixture.h"
#include "runtime/context.h"

#define PACKING "stage_m=64,stage_n=64,stage_k=16,split_k=0,swap=off,pack=on"

// Each copy of a panel of 64 rows or columns takes 16 KiB.
enum { WHOLE_BYTES = 96 << 10, SOME_BYTES = 80 << 10, LEAST_BYTES = 32 << 10, FEW_BYTES = 4096 };
static const matmul_case UNPINNED = {{.m = 192, .n = 192, .k = 64, .alpha = 1, .beta = 1}};
static const matmul_case PINNED = {
    {.m = 192, .n = 192, .k = 64, .alpha = 1, .beta = 1, .config = PACKING}};

// A tuning entry gives any device a pack that the caller did not pin. On four compute units, the
// least panels leave most of the device idle, and the next larger do not. The copy engine would
// need scratch of its own.
static test_device open_packing(size_t scratch_bytes) {
  test_device device = open_with_options_and_tuning(
      (tw_context_options){.portable_only = true, .scratch_bytes = scratch_bytes},
      "192x192x64 | " PACKING "\n");
  device.context->driver.profile.compute_units = 4;
  return device;
}

static cl_mem new_workspace(const test_device *device, size_t bytes) {
  return bytes ? clCreateBuffer(device->opencl, CL_MEM_READ_WRITE, bytes, NULL, NULL) : NULL;
}

// By the plan, or with none by tw_matmul. Gives the number of launches of the call, once warm.
static long launches_of(const test_device *device, tw_plan *plan, const matmul_case *spec,
                        size_t workspace_bytes) {
  long launches = 0;
  for (int round = 0; round < 2; round++) {
    job work;
    tw_problem *problem = job_create(device, spec, &work);
    problem->workspace = new_workspace(device, workspace_bytes);
    const long before = spy.launches;
    const long allocations = spy.memory.calls + spy.buffer_bytes;
    ASSERT_OK(plan ? tw_plan_run(plan, device->queue, problem, 0, NULL, NULL, &failure)
                   : tw_matmul(device->context, device->queue, problem, 0, NULL, NULL, &failure));
    if (round > 0) assert_int_equal(spy.memory.calls + spy.buffer_bytes, allocations);
    launches = spy.launches - before;
    ASSERT_OK(device_case_verify(&work.run, &failure));
    if (problem->workspace) clReleaseMemObject(problem->workspace);
    job_release(&work);
  }
  return launches;
}

static void assert_lacks_memory(const test_device *device, tw_plan *plan, size_t workspace_bytes,
                                const char *words) {
  job work;
  tw_problem *problem = job_create(device, &PINNED, &work);
  problem->workspace = new_workspace(device, workspace_bytes);
  ASSERT_FAILS(plan ? tw_plan_run(plan, device->queue, problem, 0, NULL, NULL, &failure)
                    : tw_matmul(device->context, device->queue, problem, 0, NULL, NULL, &failure),
               TW_OUT_OF_MEMORY, words);
  ASSERT_OK(device_case_verify_untouched(&work.run, &failure));
  if (problem->workspace) clReleaseMemObject(problem->workspace);
  job_release(&work);
}

// Until the event completes.
static cl_event occupy_pool(const test_device *device, size_t bytes) {
  cl_event gate = clCreateUserEvent(device->opencl, NULL);
  tw_pool_slice *slice = NULL;
  ASSERT_OK(tw_pool_borrow(&device->context->pool, &(tw_submission){0}, bytes, &slice, &failure));
  assert_non_null(slice);
  tw_pool_return(&device->context->pool, slice, gate);
  return gate;
}

static void complete(cl_event gate) {
  assert_int_equal(clSetUserEventStatus(gate, CL_COMPLETE), 0);
  clReleaseEvent(gate);
}

static void the_pool_holds_what_the_options_say_or_a_share_of_the_device(void **state) {
  (void)state;
  test_device device = open_logged((tw_context_options){0});
  cl_ulong memory = 0;
  clGetDeviceInfo(device.id, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, NULL);
  const size_t limit = device.context->pool.limit;
  assert_in_range(limit, 32 << 20, 256 << 20);
  assert_true(limit == memory / 32 || limit == (memory < 1 << 30 ? 32U << 20 : 256U << 20));

  // The options of the first release end before that field.
  tw_context_options older = logging((tw_context_options){.scratch_bytes = 1});
  older.struct_size = offsetof(tw_context_options, scratch_bytes);
  test_device_close(&device);
  ASSERT_OK(test_device_open(&device, &older, &failure));
  assert_int_equal(device.context->pool.limit, limit);
  test_device_close(&device);

  device = open_packing(LEAST_BYTES);
  assert_int_equal(launches_of(&device, NULL, &PINNED, 0), 2 * 9);
  assert_int_equal(device.context->pool.bytes, LEAST_BYTES);
  test_device_close(&device);
}

static void a_call_fits_its_own_workspace_by_panels_or_without_the_pack(void **state) {
  (void)state;
  test_device device = open_packing(0);
  assert_int_equal(launches_of(&device, NULL, &UNPINNED, WHOLE_BYTES), 2);
  assert_true(launches_of(&device, NULL, &UNPINNED, SOME_BYTES) > 2);
  assert_false(logged("does not fit"));
  assert_int_equal(launches_of(&device, NULL, &UNPINNED, FEW_BYTES), 1);
  assert_true(logged("does not fit"));
  assert_int_equal(device.context->pool.bytes, 0);
  test_device_close(&device);
}

static void a_plan_has_built_its_kernel_without_the_pack(void **state) {
  (void)state;
  test_device device = open_packing(128 << 10);
  tw_plan *plan = plan_for(&device, UNPINNED.problem);
  assert_int_equal(tw_plan_workspace_size(plan), WHOLE_BYTES);
  const long builds = spy.builds;
  assert_true(launches_of(&device, plan, &UNPINNED, SOME_BYTES) > 2);
  assert_true(logged("info: scratch is short, so 192x192x64 takes"));
  assert_false(logged("too little scratch"));
  assert_int_equal(launches_of(&device, plan, &UNPINNED, FEW_BYTES), 1);
  assert_true(logged("info: there is too little scratch for the pack of 192x192x64"));
  // These panels would fit, but each has only one block.
  assert_int_equal(launches_of(&device, plan, &UNPINNED, LEAST_BYTES), 1);
  cl_event gate = occupy_pool(&device, 128 << 10);
  assert_int_equal(launches_of(&device, plan, &UNPINNED, 0), 1);
  complete(gate);
  assert_int_equal(launches_of(&device, plan, &UNPINNED, 0), 2);
  assert_int_equal(spy.builds, builds);
  tw_plan_destroy(plan);
  test_device_close(&device);
}

static void a_plan_that_is_created_with_a_workspace_fits_it(void **state) {
  (void)state;
  test_device device = open_packing(0);
  static const size_t SIZES[] = {SOME_BYTES, FEW_BYTES};
  for (size_t nth = 0; nth < 2; nth++) {
    tw_problem problem = UNPINNED.problem;
    problem.workspace = new_workspace(&device, SIZES[nth]);
    tw_plan *plan = plan_for(&device, problem);
    assert_in_range(tw_plan_workspace_size(plan), 0, SIZES[nth]);
    assert_int_equal(launches_of(&device, plan, &UNPINNED, SIZES[nth]) > 2, nth == 0);
    clReleaseMemObject(problem.workspace);
    tw_plan_destroy(plan);
  }
  test_device_close(&device);
}

static void a_busy_pool_gives_smaller_panels_and_then_no_pack(void **state) {
  (void)state;
  test_device device = open_packing(128 << 10);
  cl_event half = occupy_pool(&device, 64 << 10);
  assert_true(launches_of(&device, NULL, &UNPINNED, 0) > 2);
  assert_true(logged("scratch is short"));
  complete(half);
  test_device_close(&device);

  device = open_packing(128 << 10);
  cl_event all = occupy_pool(&device, 128 << 10);
  assert_int_equal(launches_of(&device, NULL, &UNPINNED, 0), 1);
  assert_true(logged("too little scratch"));
  assert_lacks_memory(&device, NULL, 0, "pass a workspace");
  complete(all);
  test_device_close(&device);
}

static void a_pinned_pack_is_never_dropped(void **state) {
  (void)state;
  test_device device = open_packing(FEW_BYTES);
  assert_lacks_memory(&device, NULL, 0, "needs a workspace of 32768 bytes");
  assert_lacks_memory(&device, NULL, LEAST_BYTES - 1, "needs a workspace of 32768 bytes");
  tw_plan *plan = plan_for(&device, PINNED.problem);
  assert_int_equal(tw_plan_workspace_size(plan), WHOLE_BYTES);
  assert_lacks_memory(&device, plan, 0, "pass a workspace");
  assert_lacks_memory(&device, plan, LEAST_BYTES - 1, "the kernel needs 32768");
  assert_int_equal(launches_of(&device, plan, &PINNED, LEAST_BYTES), 2 * 9);
  tw_plan_destroy(plan);
  test_device_close(&device);
}

// Each job has data of its own, so a panel that ran out of turn would find another's copy.
static void panels_keep_their_order_on_either_kind_of_queue(void **state) {
  (void)state;
  enum { JOBS = 3 };
  test_device device = open_packing(0);
  for (int in_order = 0; in_order < 2; in_order++) {
    cl_command_queue queue = new_queue(&device, in_order);
    cl_event gate = clCreateUserEvent(device.opencl, NULL);
    job jobs[JOBS];
    cl_event done[JOBS];
    for (size_t nth = 0; nth < JOBS; nth++) {
      tw_problem *problem =
          job_create(&device, &(matmul_case){PINNED.problem, .seed = nth}, &jobs[nth]);
      problem->workspace = new_workspace(&device, LEAST_BYTES);
      ASSERT_OK(tw_matmul(device.context, queue, problem, 1, &gate, &done[nth], &failure));
    }
    clFlush(queue);
    for (size_t nth = 0; nth < JOBS; nth++)
      ASSERT_OK(device_case_verify_untouched(&jobs[nth].run, &failure));
    complete(gate);
    for (size_t nth = 0; nth < JOBS; nth++) {
      assert_int_equal(clWaitForEvents(1, &done[nth]), 0);
      ASSERT_OK(device_case_verify(&jobs[nth].run, &failure));
      clReleaseEvent(done[nth]);
      clReleaseMemObject(jobs[nth].run.problem.workspace);
      job_release(&jobs[nth]);
    }
    clReleaseCommandQueue(queue);
  }
  test_device_close(&device);
}

static void a_launch_that_fails_in_any_panel_leaks_no_event(void **state) {
  (void)state;
  test_device device = open_packing(0);
  cl_command_queue queue = new_queue(&device, false);
  job work;
  tw_problem *problem = job_create(&device, &PINNED, &work);
  problem->workspace = new_workspace(&device, SOME_BYTES);
  ASSERT_OK(tw_matmul(device.context, queue, problem, 0, NULL, NULL, &failure));
  const long live = spy.opencl.live;
  long failures = 0;
  for (tw_status status = TW_OPENCL_FAILED; status != TW_OK; failures += status != TW_OK) {
    clFinish(queue);
    spy.opencl.fail_in = failures + 1;
    status = tw_matmul(device.context, queue, problem, 0, NULL, NULL, NULL);
    spy.opencl.fail_in = 0;
    assert_int_equal(spy.opencl.live, live);
  }
  assert_true(failures > 30);
  clFinish(queue);
  clReleaseMemObject(problem->workspace);
  clReleaseCommandQueue(queue);
  job_release(&work);
  test_device_close(&device);
}

static size_t launches_of_binding(const test_device *device, size_t workspace_bytes) {
  job work;
  tw_problem *problem = job_create(device, &UNPINNED, &work);
  problem->workspace = new_workspace(device, workspace_bytes);
  tw_binding *binding = NULL;
  ASSERT_OK(tw_binding_create(device->context, problem, &binding, &failure));
  size_t count = 0;
  cl_kernel kernel = NULL;
  for (const tw_launch *launch; (launch = tw_binding_launch(binding, count, &kernel)); count++) {
    assert_int_equal(clEnqueueNDRangeKernel(device->queue, kernel, 2, NULL, launch->global_size,
                                            launch->local_size, 0, NULL, NULL),
                     0);
  }
  ASSERT_OK(device_case_verify(&work.run, &failure));
  tw_binding_destroy(binding);
  if (problem->workspace) clReleaseMemObject(problem->workspace);
  job_release(&work);
  return count;
}

static void a_binding_lists_every_panel_or_does_without_the_pack(void **state) {
  (void)state;
  test_device device = open_packing(0);
  assert_int_equal(launches_of_binding(&device, LEAST_BYTES), 2 * 9);
  assert_int_equal(launches_of_binding(&device, 0), 1);
  tw_binding *binding = NULL;
  job work;
  ASSERT_FAILS(
      tw_binding_create(device.context, job_create(&device, &PINNED, &work), &binding, &failure),
      TW_INVALID_ARGUMENT, "needs a workspace of 98304 bytes");
  job_release(&work);
  test_device_close(&device);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SCRATCH_TEST(the_pool_holds_what_the_options_say_or_a_share_of_the_device),
      SCRATCH_TEST(a_call_fits_its_own_workspace_by_panels_or_without_the_pack),
      SCRATCH_TEST(a_plan_has_built_its_kernel_without_the_pack),
      SCRATCH_TEST(a_plan_that_is_created_with_a_workspace_fits_it),
      SCRATCH_TEST(a_busy_pool_gives_smaller_panels_and_then_no_pack),
      SCRATCH_TEST(a_pinned_pack_is_never_dropped),
      SCRATCH_TEST(panels_keep_their_order_on_either_kind_of_queue),
      SCRATCH_TEST(a_launch_that_fails_in_any_panel_leaks_no_event),
      SCRATCH_TEST(a_binding_lists_every_panel_or_does_without_the_pack),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
