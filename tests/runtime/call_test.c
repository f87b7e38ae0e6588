// What a call accepts and refuses, and what a plan adds.
#include <stdlib.h>

#include "fixture.h"

enum { SIDE = 64, BYTES = SIDE * SIDE * sizeof(float) };

#define CALL(device, problem) \
  tw_matmul((device)->context, (device)->queue, problem, 0, NULL, NULL, &failure)

static cl_mem new_buffer(const test_device *device, cl_mem_flags flags, size_t bytes, void *host) {
  cl_mem buffer = clCreateBuffer(device->opencl, flags, bytes, host, NULL);
  assert_non_null(buffer);
  return buffer;
}

static cl_mem new_part(cl_mem parent, size_t origin, size_t bytes) {
  cl_mem part = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                  &(cl_buffer_region){origin, bytes}, NULL);
  assert_non_null(part);
  return part;
}

// Refuses the problem with one buffer replaced, which it then releases.
static void assert_refuses_buffer(const test_device *device, tw_problem *problem, cl_mem *field,
                                  cl_mem buffer, const char *words) {
  cl_mem original = *field;
  *field = buffer;
  ASSERT_FAILS(CALL(device, problem), TW_INVALID_ARGUMENT, words);
  *field = original;
  if (buffer) clReleaseMemObject(buffer);
}

static void bad_objects_are_refused_before_anything_is_enqueued(void **state) {
  const test_device *device = *state;
  test_device other = open_logged((tw_context_options){0});
  job work;
  tw_problem *problem = job_create(device, &PLAIN, &work);
  const long launches = spy.launches;
  const size_t b_bytes = (problem->b.offset + problem->k * problem->n) * sizeof(float);
  assert_refuses_buffer(device, problem, &problem->a.buffer, NULL, "a.buffer is NULL");
  assert_refuses_buffer(device, problem, &problem->c.buffer, NULL, "c.buffer is NULL");
  assert_refuses_buffer(device, problem, &problem->b.buffer,
                        new_buffer(device, 0, b_bytes - 1, NULL), "b: the buffer is too small");
  assert_refuses_buffer(device, problem, &problem->a.buffer, new_buffer(&other, 0, BYTES, NULL),
                        "a: the buffer belongs to another");
  assert_refuses_buffer(device, problem, &problem->workspace, new_buffer(&other, 0, BYTES, NULL),
                        "workspace: the buffer belongs to another");
  assert_refuses_buffer(device, problem, &problem->c.buffer,
                        new_buffer(device, CL_MEM_READ_ONLY, BYTES, NULL), "CL_MEM_READ_ONLY");
  assert_refuses_buffer(device, problem, &problem->a.buffer,
                        new_buffer(device, CL_MEM_WRITE_ONLY, BYTES, NULL), "CL_MEM_WRITE_ONLY");

  tw_context *context = device->context;
  cl_event foreign = clCreateUserEvent(other.opencl, NULL);
  ASSERT_FAILS(tw_matmul(context, other.queue, problem, 0, NULL, NULL, &failure),
               TW_INVALID_ARGUMENT, "the queue belongs to another");
  ASSERT_FAILS(tw_matmul(context, NULL, problem, 0, NULL, NULL, &failure), TW_INVALID_ARGUMENT,
               "queue is NULL");
  ASSERT_FAILS(tw_matmul(context, device->queue, problem, 1, NULL, NULL, &failure),
               TW_INVALID_ARGUMENT, "wait_count is 1");
  ASSERT_FAILS(tw_matmul(context, device->queue, problem, 1, &foreign, NULL, &failure),
               TW_INVALID_ARGUMENT, "wait_list[0] belongs to another");
  ASSERT_FAILS(CALL(device, NULL), TW_INVALID_ARGUMENT, "NULL");
  assert_int_equal(tw_matmul(NULL, device->queue, problem, 0, NULL, NULL, NULL),
                   TW_INVALID_ARGUMENT);
  problem->config = "plains=4";
  ASSERT_FAILS(CALL(device, problem), TW_INVALID_CONFIG, "plains");
  problem->m = 0;
  ASSERT_FAILS(CALL(device, problem), TW_INVALID_CONFIG, "plains");

  assert_int_equal(spy.launches, launches);
  ASSERT_OK(device_case_verify_untouched(&work.run, &failure));
  clSetUserEventStatus(foreign, CL_COMPLETE);
  clReleaseEvent(foreign);
  job_release(&work);
  test_device_close(&other);
}

static void an_output_may_not_overlap_an_input_or_the_workspace(void **state) {
  const test_device *device = *state;
  cl_mem whole = new_buffer(device, 0, 4 * BYTES, NULL);
  tw_problem problem = {sizeof problem,
                        SIDE,
                        SIDE,
                        SIDE,
                        .alpha = 1,
                        .beta = 1,
                        .a.buffer = whole,
                        .b.buffer = whole,
                        .c = {.buffer = whole, .offset = SIDE * SIDE - 1}};
  ASSERT_FAILS(CALL(device, &problem), TW_INVALID_ARGUMENT, "overlaps a");
  problem.c.offset = SIDE * SIDE;
  problem.d = (tw_matrix){.buffer = whole, .offset = SIDE * SIDE + 1};
  ASSERT_FAILS(CALL(device, &problem), TW_INVALID_ARGUMENT, "overlaps c");
  problem.d = (tw_matrix){0};
  assert_refuses_buffer(device, &problem, &problem.b.buffer, new_part(whole, BYTES / 2, BYTES),
                        "overlaps b");
  assert_refuses_buffer(device, &problem, &problem.workspace, new_part(whole, BYTES, BYTES),
                        "the workspace overlaps c");
  clReleaseMemObject(whole);
}

// C -= A B, where all three are blocks of one matrix, as in an LU factorisation. The matrix is the
// caller's own memory, `misalignment` floats past a multiple of 16 bytes.
static void assert_updates_in_place(const test_device *device, size_t misalignment) {
  enum { K = 16 };
  static _Alignas(128) float memory[SIDE * SIDE + 4];
  static float before[SIDE][SIDE];
  static float after[SIDE][SIDE];
  for (int at = 0; at < SIDE * SIDE; at++) before[at / SIDE][at % SIDE] = (float)(at % 7 - 3);
  memcpy(memory + misalignment, before, BYTES);
  cl_mem matrix = new_buffer(device, CL_MEM_USE_HOST_PTR, BYTES, memory + misalignment);
  const tw_problem problem = {sizeof problem,
                              SIDE - K,
                              SIDE - K,
                              K,
                              .alpha = -1,
                              .beta = 1,
                              .a = {.buffer = matrix, .offset = K * SIDE, .ld = SIDE},
                              .b = {.buffer = matrix, .offset = K, .ld = SIDE},
                              .c = {.buffer = matrix, .offset = K * SIDE + K, .ld = SIDE}};
  ASSERT_OK(CALL(device, &problem));
  assert_int_equal(clEnqueueReadBuffer(device->queue, matrix, CL_TRUE, 0, BYTES, after, 0, 0, 0),
                   0);
  for (int row = 0; row < SIDE; row++) {
    for (int col = 0; col < SIDE; col++) {
      float expected = before[row][col];
      for (int k = 0; k < K && row >= K && col >= K; k++)
        expected -= before[row][k] * before[k][col];
      assert_true(after[row][col] == expected);
    }
  }
  clReleaseMemObject(matrix);
}

static void blocks_of_one_matrix_may_be_operands(void **state) {
  assert_updates_in_place(*state, 0);
}

static void a_host_pointer_need_only_be_aligned_for_its_type(void **state) {
  const test_device *device = *state;
  assert_updates_in_place(device, 1);
  static _Alignas(128) char memory[2 * BYTES];
  job work;
  tw_problem *problem = job_create(device, &PLAIN, &work);
  assert_refuses_buffer(device, problem, &problem->a.buffer,
                        new_buffer(device, CL_MEM_USE_HOST_PTR, BYTES, memory + 2),
                        "not a multiple of 4 bytes");
  job_release(&work);
}

static void operands_that_are_not_read_need_no_buffer(void **state) {
  const test_device *device = *state;
  matmul_case spec = PLAIN;
  spec.problem.alpha = 0;
  spec.problem.beta = 2;
  job work;
  tw_problem problem = *job_create(device, &spec, &work);
  problem.a.buffer = problem.b.buffer = NULL;
  ASSERT_OK(CALL(device, &problem));
  ASSERT_OK(device_case_verify(&work.run, &failure));
  job_release(&work);
}

static void a_forgotten_alpha_is_pointed_out(void **state) {
  (void)state;
  test_device device = open_logged((tw_context_options){0});
  matmul_case spec = PLAIN;
  ASSERT_OK(run_case(&device, &spec, &failure));
  assert_false(logged("warning"));
  spec.problem.alpha = 0;
  ASSERT_OK(run_case(&device, &spec, &failure));
  assert_true(logged("warning: alpha and beta are both 0"));
  test_device_close(&device);
}

static void a_warm_call_allocates_nothing_and_a_new_m_compiles_nothing(void **state) {
  const test_device *device = *state;
  job work;
  tw_problem *problem = job_create(device, &SPLIT, &work);
  tw_plan *plan = NULL;
  ASSERT_OK(tw_plan_create(device->context, problem, &plan, &failure));
  ASSERT_OK(CALL(device, problem));
  const tw_cache_stats before = stats_of(device);
  const long allocations = spy.memory.calls;
  const long events = spy.launch_events;
  const long buffer_bytes = spy.buffer_bytes;
  for (int nth = 0; nth < 10; nth++) {
    ASSERT_OK(CALL(device, problem));
    ASSERT_OK(tw_plan_run(plan, device->queue, problem, 0, NULL, NULL, &failure));
  }
  assert_int_equal(spy.memory.calls, allocations);
  assert_int_equal(spy.launch_events, events);
  assert_int_equal(spy.buffer_bytes, buffer_bytes);
  assert_int_equal(stats_of(device).memory_hits, before.memory_hits + 10);
  ASSERT_OK(device_case_verify(&work.run, &failure));

  problem->config = tw_plan_config(plan);
  problem->m--;
  const long before_new_m = spy.memory.calls;
  ASSERT_OK(CALL(device, problem));
  assert_int_equal(spy.memory.calls, before_new_m + 1);  // the choice, but no source text
  assert_int_equal(stats_of(device).misses, before.misses);
  tw_plan_destroy(plan);
  job_release(&work);
}

static void a_plan_serves_other_sizes_and_refuses_other_kernels(void **state) {
  (void)state;
  test_device device = open_logged((tw_context_options){0});
  tw_problem planned = PLAIN.problem;
  planned.struct_size = sizeof planned;
  tw_plan *plan = NULL;
  ASSERT_OK(tw_plan_create(device.context, &planned, &plan, &failure));
  tw_context_destroy(device.context);  // the plan outlives it
  device.context = NULL;
  job work;
  const tw_problem *problem = job_create(
      &device, &(matmul_case){.problem = {.m = 131, .n = 20, .k = 72, .alpha = 2, .beta = 3}},
      &work);
#define RUN(problem) tw_plan_run(plan, device.queue, problem, 0, NULL, NULL, &failure)
  tw_problem other = *problem;
  other.b.layout = TW_COL_MAJOR;
  other.b.ld = 0;
  assert_int_not_equal(tw_plan_run(plan, device.queue, &other, 0, NULL, NULL, NULL), TW_OK);
  other = *problem;
  other.config = "split_k=77";
  ASSERT_FAILS(RUN(&other), TW_INVALID_CONFIG, "the plan's kernel is");
  other = *problem;
  other.epilogue_source = "float epilogue(float value, uint row, uint col) { return 0; }";
  ASSERT_FAILS(RUN(&other), TW_INVALID_ARGUMENT, "epilogue_source differs");
  ASSERT_OK(RUN(problem));
  ASSERT_OK(device_case_verify(&work.run, &failure));
  tw_plan_destroy(plan);
  job_release(&work);
  test_device_close(&device);
}

static void an_epilogue_that_does_not_compile_fails_at_once_with_the_log(void **state) {
  const test_device *device = *state;
  job work;
  tw_problem *problem = job_create(device, &PLAIN, &work);
  problem->epilogue_source = "float epilogue(float value, uint row, uint col) {\n return valeu;\n}";
  const long builds = spy.builds;
  ASSERT_FAILS(CALL(device, problem), TW_COMPILE_FAILED, "valeu");
  ASSERT_FAILS(CALL(device, problem), TW_COMPILE_FAILED, ":2:");
  assert_int_equal(spy.builds, builds + 1);
  ASSERT_OK(device_case_verify_untouched(&work.run, &failure));
  job_release(&work);
}

static void a_context_refuses_bad_arguments(void **state) {
  const test_device *device = *state;
  tw_context *context = NULL;
  ASSERT_FAILS(tw_context_create(NULL, NULL, NULL, &context, &failure), TW_INVALID_ARGUMENT,
               "NULL");
  struct {
    tw_context_options known;
    size_t newer;
  } options = {logging((tw_context_options){0}), 1};
  options.known.struct_size = 0;
  ASSERT_FAILS(tw_context_create(device->opencl, NULL, &options.known, &context, &failure),
               TW_INVALID_ARGUMENT, "struct_size is 0");
  options.known.struct_size = sizeof options;
  ASSERT_FAILS(tw_context_create(device->opencl, NULL, &options.known, &context, &failure),
               TW_INVALID_ARGUMENT, "sets a field");
  options.newer = 0;
  ASSERT_OK(tw_context_create(device->opencl, NULL, &options.known, &context, &failure));
  tw_context_destroy(context);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(bad_objects_are_refused_before_anything_is_enqueued),
      cmocka_unit_test(an_output_may_not_overlap_an_input_or_the_workspace),
      cmocka_unit_test(blocks_of_one_matrix_may_be_operands),
      cmocka_unit_test(a_host_pointer_need_only_be_aligned_for_its_type),
      cmocka_unit_test(operands_that_are_not_read_need_no_buffer),
      cmocka_unit_test(a_forgotten_alpha_is_pointed_out),
      cmocka_unit_test(a_warm_call_allocates_nothing_and_a_new_m_compiles_nothing),
      cmocka_unit_test(a_plan_serves_other_sizes_and_refuses_other_kernels),
      cmocka_unit_test(an_epilogue_that_does_not_compile_fails_at_once_with_the_log),
      cmocka_unit_test(a_context_refuses_bad_arguments),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
