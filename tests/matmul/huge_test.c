// Cases that need about 7 GB on the device, and so run only with TILEWRIGHT_TEST_HUGE=1.
#include <stdlib.h>
#include <sys/resource.h>

#include "base/numbers.h"
#include "formats.h"
#include "harness.h"
#include "unit.h"

enum { SKIPPED = 77 };

static const size_t FAR_BYTES = (size_t)9 << 29;  // 4.5 GiB

static cl_mem create_buffer(const test_device *device, size_t bytes) {
  cl_int code = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(device->opencl, CL_MEM_READ_WRITE, bytes, NULL, &code);
  assert_int_equal(code, CL_SUCCESS);
  return buffer;
}

// NVIDIA's clEnqueueFillBuffer kills the context at an offset past 2 GiB.
static void fill(const test_device *device, cl_mem buffer, tw_dtype dtype, size_t first,
                 size_t count, double value) {
  enum { PIECE = 1 << 22 };
  const size_t size = format_bytes(dtype, 1), piece = TW_MIN(count, (size_t)PIECE);
  uint8_t *elements = test_allocate(piece * size);
  for (size_t nth = 0; nth < piece; nth++) format_write(dtype, elements, nth, value);
  for (size_t done = 0; done < count; done += piece) {
    const size_t now = TW_MIN(count - done, piece);
    assert_int_equal(clEnqueueWriteBuffer(device->queue, buffer, CL_TRUE, (first + done) * size,
                                          now * size, elements, 0, NULL, NULL),
                     CL_SUCCESS);
  }
  free(elements);
}

static cl_mem create_ones(const test_device *device, tw_dtype dtype, size_t count) {
  cl_mem buffer = create_buffer(device, format_bytes(dtype, count));
  fill(device, buffer, dtype, 0, count, 1);
  return buffer;
}

// Releases the problem's buffers. The caller frees the result.
static uint8_t *multiply(const test_device *device, const tw_problem *problem,
                         size_t result_bytes) {
  ASSERT_OK(tw_matmul(device->context, device->queue, problem, 0, NULL, NULL, &failure));
  uint8_t *result = test_allocate(result_bytes);
  assert_int_equal(clEnqueueReadBuffer(device->queue, problem->c.buffer, CL_TRUE, 0, result_bytes,
                                       result, 0, NULL, NULL),
                   CL_SUCCESS);
  clReleaseMemObject(problem->a.buffer);
  clReleaseMemObject(problem->b.buffer);
  clReleaseMemObject(problem->c.buffer);
  return result;
}

// On a CPU device, a hidden copy would show in the process's own peak memory.
static void a_very_long_k_needs_no_copy_of_an_operand(void **state) {
  enum { SIDE = 400, K = 2100000 };
  const size_t count = (size_t)SIDE * K;
  const tw_problem problem = {sizeof problem,
                              SIDE,
                              SIDE,
                              K,
                              .alpha = 1,
                              .a.buffer = create_ones(*state, TW_F32, count),
                              .b = {create_ones(*state, TW_F32, count), .layout = TW_COL_MAJOR},
                              .c.buffer = create_ones(*state, TW_F32, SIDE * SIDE)};
  for (size_t nth = 0; nth < SIDE; nth++) {
    fill(*state, problem.a.buffer, TW_F32, nth * K + K - 1, 1, 1000 * (double)nth);
    fill(*state, problem.b.buffer, TW_F32, nth * K, 1, (double)nth);
  }
  uint8_t *result = multiply(*state, &problem, SIDE * SIDE * sizeof(float));
  for (size_t at = 0; at < SIDE * SIDE; at++) {
    const size_t expected = K - 2 + 1000 * (at / SIDE) + at % SIDE;
    assert_true(format_read(TW_F32, result, at) == (double)expected);
  }
  free(result);
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  assert_in_range((size_t)usage.ru_maxrss * 1024, 0, 2 * count * sizeof(float) + (1 << 30));
}

static void a_gapless_operand_may_hold_over_2_to_the_32_elements(void **state) {
  enum { M = 66000, K = 66000 };
  const tw_problem problem = {sizeof problem,
                              M,
                              1,
                              K,
                              .alpha = 1,
                              .dtype = TW_I8,
                              .a.buffer = create_ones(*state, TW_I8, (size_t)M * K),
                              .b.buffer = create_ones(*state, TW_I8, K),
                              .c.buffer = create_ones(*state, TW_I32, M)};
  for (size_t row = 0; row < M; row += 7)
    fill(*state, problem.a.buffer, TW_I8, row * K, row % 100 + 1, 2);
  uint8_t *result = multiply(*state, &problem, M * sizeof(int32_t));
  for (size_t row = 0; row < M; row++) {
    assert_int_equal(format_read(TW_I32, result, row), K + (row % 7 ? 0 : row % 100 + 1));
  }
  free(result);
}

static void each_extent_may_reach_its_limit(void **state) {
  const size_t limit = TW_MAX_EXTENT;
  for (int axis = 0; axis < 3; axis++) {
    tw_problem problem = {sizeof problem,
                          axis == 0 ? limit : 1,
                          axis == 1 ? limit : 1,
                          axis == 2 ? limit : 1,
                          .alpha = 1,
                          .dtype = TW_U8,
                          .a.layout = axis == 0,
                          .b.layout = axis == 2,
                          .c.layout = axis == 0,
                          .c.dtype = TW_U8};
    const size_t a_count = problem.m * problem.k;
    const size_t b_count = problem.k * problem.n;
    const size_t results = problem.m * problem.n;
    problem.a.buffer = create_ones(*state, TW_U8, a_count);
    problem.b.buffer = create_ones(*state, TW_U8, b_count);
    problem.c.buffer = create_ones(*state, TW_U8, results);
    // Only the first and the last product of a long sum count.
    if (axis == 2) fill(*state, problem.a.buffer, TW_U8, 1, limit - 2, 0);
    fill(*state, problem.a.buffer, TW_U8, a_count - 1, 1, 2);
    fill(*state, problem.b.buffer, TW_U8, b_count - 1, 1, 3);
    uint8_t *result = multiply(*state, &problem, results);
    size_t right = 0;
    while (right < results - 1 && result[right] == (axis == 0 ? 3 : 2)) right++;
    assert_int_equal(right, results - 1);
    assert_int_equal(result[results - 1], axis == 2 ? 7 : 6);
    free(result);
  }
}

// Copies each slice of a small case to or from its place in a buffer of FAR_BYTES.
static void move_slices(const device_case *run, tw_role role, cl_mem near, const tw_matrix *far,
                        bool outward) {
  const case_array *array = &run->host->arrays[role];
  const bool row_major = array->layout == TW_ROW_MAJOR;
  const size_t length = format_bytes(array->dtype, row_major ? array->cols : array->rows);
  for (size_t batch = 0; batch < 2; batch++) {
    for (size_t slice = 0; slice < (row_major ? array->rows : array->cols); slice++) {
      const size_t here = host_case_slice(run->host, role, batch, slice);
      const size_t there =
          format_bytes(array->dtype, far->offset + batch * far->batch_strides[0] + slice * far->ld);
      assert_int_equal(clEnqueueCopyBuffer(run->device->queue, outward ? near : far->buffer,
                                           outward ? far->buffer : near, outward ? here : there,
                                           outward ? there : here, length, 0, NULL, NULL),
                       CL_SUCCESS);
    }
  }
}

typedef enum reach { BY_OFFSET, BY_LD, BY_BATCH_STRIDE, REACH_COUNT } reach;

static void assert_right_far_away(const test_device *device, const host_case *host, tw_role role,
                                  reach how, cl_mem buffer) {
  device_case run;
  ASSERT_OK(device_case_create(device, host, &run, &failure));
  tw_problem problem = run.problem;
  tw_matrix *far = (tw_matrix *[]){&problem.a, &problem.b, &problem.c}[role];
  const case_array *array = &host->arrays[role];
  const size_t distance = (FAR_BYTES - (1 << 20)) / format_bytes(array->dtype, 1);
  const size_t slices = array->layout == TW_ROW_MAJOR ? array->rows : array->cols;
  cl_mem near = far->buffer;
  far->buffer = buffer;
  if (how == BY_OFFSET) far->offset = distance;
  if (how == BY_BATCH_STRIDE) far->batch_strides[0] = distance;
  if (how == BY_LD) {
    far->batch_strides[0] = far->ld;
    far->ld = distance / (slices - 1) / 16 * 16;
  }
  move_slices(&run, role, near, far, true);
  ASSERT_OK(tw_matmul(device->context, device->queue, &problem, 0, NULL, NULL, &failure));
  move_slices(&run, role, near, far, false);
  ASSERT_OK(device_case_verify(&run, &failure));
  device_case_release(&run);
}

static void each_matrix_may_reach_past_4_gib(void **state) {
  cl_mem buffer = create_buffer(*state, FAR_BYTES);
  const tw_problem problems[] = {
      {.m = 67, .n = 45, .k = 83},
      {.m = 67,
       .n = 45,
       .k = 83,
       .dtype = TW_F16,
       .a.layout = TW_COL_MAJOR,
       .b.layout = TW_COL_MAJOR},
      {.m = 3, .n = 145, .k = 1031, .dtype = TW_I8, .b.layout = TW_COL_MAJOR, .c.dtype = TW_I8},
  };
  for (size_t nth = 0; nth < sizeof problems / sizeof problems[0]; nth++) {
    matmul_case spec = {problems[nth], .pitch = PITCH_ALIGNED};
    spec.problem.alpha = spec.problem.beta = 1;
    spec.problem.batch_rank = 1;
    spec.problem.batch[0] = 2;
    for (int variant = 0; variant < 3 * REACH_COUNT; variant++) {
      // New data each time, so that what an earlier round left in the buffer is of no use.
      spec.seed++;
      host_case host;
      host_case_create(&spec, &host);
      assert_right_far_away(*state, &host, variant / REACH_COUNT, variant % REACH_COUNT, buffer);
      host_case_release(&host);
    }
  }
  clReleaseMemObject(buffer);
}

int main(void) {
  const char *wanted = getenv("TILEWRIGHT_TEST_HUGE");
  if (!wanted || strcmp(wanted, "1") != 0) return SKIPPED;
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_very_long_k_needs_no_copy_of_an_operand),
      cmocka_unit_test(a_gapless_operand_may_hold_over_2_to_the_32_elements),
      cmocka_unit_test(each_extent_may_reach_its_limit),
      cmocka_unit_test(each_matrix_may_reach_past_4_gib),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
