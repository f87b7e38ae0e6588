// Each bad call is refused by name, with nothing compiled and every buffer as it was.
#include <stdalign.h>
#include <stdio.h>

#include "formats.h"
#include "harness.h"
#include "problem/dtype.h"
#include "unit.h"

static host_case host;
static device_case run;

static int create_case(void **state) {
  if (test_device_setup(state) != 0) return -1;
  const matmul_case spec = {
      {.m = 6,
       .n = 10,
       .k = 64,
       .alpha = 1,
       .beta = 1,
       .b = {.layout = TW_COL_MAJOR, .dtype = TW_I4},
       .batch_rank = 1,
       .batch = {2},
       .b_scaling = {.scales.dtype = TW_F32, .block_rows = 32, .block_cols = 1},
       .bias_axis = TW_BIAS_PER_COL},
      .tight = true};
  host_case_create(&spec, &host);
  return device_case_create(*state, &host, &run, NULL) == TW_OK ? 0 : -1;
}

static int release_case(void **state) {
  device_case_release(&run);
  host_case_release(&host);
  return test_device_teardown(state);
}

static void assert_refused(cl_command_queue queue, const tw_problem *problem, tw_status status,
                           const char *words) {
  cl_event event = NULL;
  ASSERT_FAILS(tw_matmul(run.device->context, queue, problem, 0, NULL, &event, &failure), status,
               words);
  assert_int_equal(tw_matmul(run.device->context, queue, problem, 0, NULL, NULL, NULL), status);
  assert_null(event);
  ASSERT_OK(device_case_verify_untouched(&run, &failure));
  tw_cache_stats stats = {.struct_size = sizeof stats};
  ASSERT_OK(tw_context_cache_stats(run.device->context, &stats, &failure));
  assert_int_equal(stats.misses + stats.disk_hits, 0);
}

#define ASSERT_EDIT_FAILS(edit, status, words)                  \
  do {                                                          \
    tw_problem problem = run.problem;                           \
    problem.edit;                                               \
    assert_refused(run.device->queue, &problem, status, words); \
  } while (0)

#define ASSERT_INVALID(edit, words) ASSERT_EDIT_FAILS(edit, TW_INVALID_ARGUMENT, words)

static void a_buffer_one_element_short_is_refused(void **state) {
  (void)state;
  ASSERT_INVALID(a.offset = 1,
                 "a: the buffer is too small: it holds 3072 bytes, and the problem needs 3076");
  ASSERT_INVALID(b.offset = 1, "640 bytes, and the problem needs 641");
  ASSERT_INVALID(c.offset = 1, "c: the buffer is too small");
  ASSERT_INVALID(bias.offset = 1, "bias: the buffer is too small");
  ASSERT_INVALID(b_scaling.block_rows = 16,
                 "b_scaling.scales: the buffer is too small: it holds 160");
  ASSERT_INVALID(batch[0] = 3, "too small");
}

// One row of the case's A, times two columns of blocks.
enum { DEPTH = 256, COLUMNS = 2 };

static void assert_weights_refused(tw_matrix weights, size_t bytes, void *memory,
                                   const char *words) {
  weights.layout = TW_COL_MAJOR;
  weights.buffer =
      clCreateBuffer(run.device->opencl, memory ? CL_MEM_USE_HOST_PTR : 0, bytes, memory, NULL);
  assert_non_null(weights.buffer);
  const tw_problem problem = {sizeof problem, 1,
                              COLUMNS,        DEPTH,
                              .alpha = 1,     .a.buffer = run.problem.a.buffer,
                              .b = weights,   .c.buffer = run.problem.c.buffer};
  assert_refused(run.device->queue, &problem, TW_INVALID_ARGUMENT, words);
  clReleaseMemObject(weights.buffer);
}

static void short_weights_are_refused_with_their_format(void **state) {
  (void)state;
  for (tw_dtype format = TW_Q8_0; tw_dtype_has_scales(format); format++) {
    const size_t column = format_bytes(format, DEPTH);
    const size_t block = format_block_elements(format);
    char words[128];
    (void)snprintf(words, sizeof words,
                   "holds %zu bytes, and the problem needs %zu; %s takes %zu bytes for each %zu",
                   COLUMNS * column - 1, COLUMNS * column, format_name(format),
                   format_bytes(format, block), block);
    assert_weights_refused((tw_matrix){.dtype = format}, COLUMNS * column - 1, NULL, words);
    assert_weights_refused((tw_matrix){.offset = 2, .dtype = format}, COLUMNS * column, NULL,
                           "b: the buffer is too small");
    (void)snprintf(words, sizeof words, "a column of b takes %zu bytes", column);
    assert_weights_refused((tw_matrix){.ld = column - 2, .dtype = format}, COLUMNS * column, NULL,
                           words);
  }
}

static void weights_with_f16_scales_are_refused_at_odd_bytes(void **state) {
  (void)state;
  static alignas(16) uint8_t memory[1024];
  for (tw_dtype format = TW_Q8_0; tw_dtype_has_scales(format); format++) {
    if (!format_halves_of(format).count) continue;
    char words[128];
    (void)snprintf(words, sizeof words, "%s blocks start at even bytes", format_name(format));
    assert_weights_refused((tw_matrix){.offset = 1, .dtype = format}, sizeof memory, NULL, words);
    assert_weights_refused((tw_matrix){.ld = format_bytes(format, DEPTH) + 1, .dtype = format},
                           sizeof memory, NULL, words);
    (void)snprintf(words, sizeof words, "pointer is not a multiple of 2 bytes, as %s needs",
                   format_name(format));
    assert_weights_refused((tw_matrix){.dtype = format}, sizeof memory - 1, memory + 1, words);
  }
}

static void a_missing_buffer_is_refused(void **state) {
  (void)state;
  ASSERT_INVALID(a.buffer = NULL, "a.buffer is NULL");
  ASSERT_INVALID(c.buffer = NULL, "c.buffer is NULL");
  ASSERT_INVALID(bias.buffer = NULL, "bias.buffer is NULL");
  ASSERT_INVALID(b_scaling.zero_points.dtype = TW_I8, "b_scaling.zero_points.buffer is NULL");
}

static void a_malformed_problem_is_refused(void **state) {
  (void)state;
  ASSERT_INVALID(struct_size = 0, "struct_size");
  ASSERT_INVALID(a.ld = 63, "a.ld is 63");
  ASSERT_INVALID(a.ld = SIZE_MAX / 2, "overflows");
  ASSERT_INVALID(m = SIZE_MAX, "above the limit");
  ASSERT_INVALID(k = 48, "k is 48, but b_scaling comes in whole blocks of 32");
  assert_refused(run.device->queue, NULL, TW_INVALID_ARGUMENT, "NULL");
}

static void a_racing_output_is_refused(void **state) {
  (void)state;
  ASSERT_INVALID(c.batch_strides[0] = 0, "race");
  ASSERT_INVALID(c.batch_strides[0] = 59, "race");
  ASSERT_INVALID(bias.buffer = run.problem.c.buffer, "overlaps bias");
}

static void a_bad_config_is_refused(void **state) {
  (void)state;
  ASSERT_EDIT_FAILS(config = "plains=4", TW_INVALID_CONFIG, "plains");
  ASSERT_EDIT_FAILS(config = "rhs.tiling=ordered", TW_INVALID_CONFIG, "ordered");
}

static void a_foreign_queue_is_refused(void **state) {
  (void)state;
  test_device other;
  ASSERT_OK(test_device_open(&other, NULL, &failure));
  assert_refused(other.queue, &run.problem, TW_INVALID_ARGUMENT, "another OpenCL context");
  assert_refused(NULL, &run.problem, TW_INVALID_ARGUMENT, "queue is NULL");
  test_device_close(&other);
}

static void the_unedited_problem_runs_afterwards(void **state) {
  ASSERT_OK(run_host_case(*state, &host, &failure));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_buffer_one_element_short_is_refused),
      cmocka_unit_test(short_weights_are_refused_with_their_format),
      cmocka_unit_test(weights_with_f16_scales_are_refused_at_odd_bytes),
      cmocka_unit_test(a_missing_buffer_is_refused),
      cmocka_unit_test(a_malformed_problem_is_refused),
      cmocka_unit_test(a_racing_output_is_refused),
      cmocka_unit_test(a_bad_config_is_refused),
      cmocka_unit_test(a_foreign_queue_is_refused),
      cmocka_unit_test(the_unedited_problem_runs_afterwards),
  };
  return cmocka_run_group_tests(tests, create_case, release_case);
}
