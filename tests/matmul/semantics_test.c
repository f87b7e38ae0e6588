// What a call computes, on the default config. Most cases are of one size, and so share a kernel.
#include <math.h>

#include "base/numbers.h"
#include "harness.h"
#include "sampling.h"
#include "select/select.h"
#include "unit.h"

#define RAGGED .m = 67, .n = 45, .k = 83

static void ragged_shapes_are_right_in_every_layout(void **state) {
  for (int layouts = 0; layouts < 8; layouts++) {
    if (!is_sampled(layouts, 7)) continue;
    for (case_data data = DATA_INTEGERS; data <= DATA_RANDOM; data++) {
      ASSERT_MATMUL(*state,
                    {RAGGED, .alpha = -1.5, .beta = 2, .a.layout = layouts & 1,
                     .b.layout = layouts >> 1 & 1, .c.layout = layouts >> 2},
                    .data = data, .pitch = __builtin_parity(layouts) ? PITCH_ODD : PITCH_ALIGNED);
    }
  }
}

static void every_size_near_an_edge_is_right(void **state) {
  static const size_t SIZES[] = {1, 2, 15, 16, 17, 63, 64, 65, 129};
  for (size_t nth = 0; nth < TW_COUNT(SIZES); nth++) {
    const size_t size = SIZES[nth];
    ASSERT_MATMUL(*state, {.m = size, .n = 45, .k = 83, .alpha = 1}, .pitch = PITCH_ALIGNED);
    ASSERT_MATMUL(*state, {.m = 67, .n = size, .k = 83, .alpha = 1}, .pitch = PITCH_ALIGNED);
    ASSERT_MATMUL(*state, {.m = 67, .n = 45, .k = size, .alpha = 1}, .pitch = PITCH_ALIGNED);
  }
}

static void buffers_of_just_the_right_size_serve(void **state) {
  ASSERT_MATMUL(*state, {RAGGED, .alpha = 1, .beta = 1, .b.layout = TW_COL_MAJOR}, .tight = true);
}

static void few_rows_or_columns_are_right_with_a_long_k(void **state) {
  ASSERT_MATMUL(*state,
                .problem = {.m = 8, .n = 3200, .k = 3200, .alpha = 1, .b.layout = TW_COL_MAJOR});
  ASSERT_MATMUL(*state, {.m = 1, .n = 301, .k = 1031, .alpha = 1, .b.layout = TW_COL_MAJOR},
                .pitch = PITCH_ODD);
  ASSERT_MATMUL(*state, {.m = 301, .n = 1, .k = 1031, .alpha = 1, .a.layout = TW_COL_MAJOR},
                .pitch = PITCH_ODD);
  ASSERT_MATMUL(*state, {.m = 20, .n = 24, .k = 100003, .alpha = 1, .beta = 1},
                .pitch = PITCH_ALIGNED);
}

static void batches_have_two_dimensions_that_each_broadcast(void **state) {
  const tw_problem batch = {RAGGED, .alpha = 1, .beta = 1, .batch_rank = 2, .batch = {2, 3}};
  ASSERT_MATMUL(*state, batch, .pitch = PITCH_ALIGNED);
  ASSERT_MATMUL(*state, batch, .pitch = PITCH_ALIGNED, .broadcast = 1 << TW_ROLE_A);
  ASSERT_MATMUL(*state, batch, .pitch = PITCH_ALIGNED, .broadcast = 1 << TW_ROLE_B);
  tw_problem outer = batch;
  outer.a.batch_strides[0] = outer.b.batch_strides[1] = 8000;
  ASSERT_MATMUL(*state, outer, .pitch = PITCH_ALIGNED);
}

static void heads_may_interleave_within_rows(void **state) {
  ASSERT_MATMUL(*state,
                {RAGGED, .alpha = 1, .batch_rank = 2, .batch = {2, 3},
                 .a = {.ld = 3 * 84, .batch_strides = {67 * 3 * 84, 84}},
                 .c = {.ld = 3 * 48, .batch_strides = {67 * 3 * 48, 48}}},
                .pitch = PITCH_ALIGNED);
}

static void many_small_matrices_are_right(void **state) {
  ASSERT_MATMUL(
      *state,
      .problem = {
          .m = 5, .n = 7, .k = 9, .alpha = 2, .beta = -1, .batch_rank = 1, .batch = {1001}});
}

// The harness fills with NaN whatever a zero scalar leaves unread.
static void a_zero_scalar_leaves_its_operands_unread(void **state) {
  ASSERT_MATMUL(*state, {RAGGED, .alpha = 1, .beta = 0}, .pitch = PITCH_ALIGNED);
  ASSERT_MATMUL(*state, {RAGGED, .alpha = 0, .beta = 2}, .pitch = PITCH_ALIGNED);
  ASSERT_MATMUL(*state, {RAGGED, .alpha = 0, .beta = 1}, .pitch = PITCH_ALIGNED);
  ASSERT_MATMUL(*state, {RAGGED, .alpha = 0, .beta = 0}, .pitch = PITCH_ALIGNED);
}

static void an_empty_problem_completes_its_event(void **state) {
  const test_device *device = *state;
  const tw_problem problems[] = {
      {.m = 0, .n = 45, .k = 83, .alpha = 1},
      {.m = 67, .n = 0, .k = 83, .alpha = 1},
      {RAGGED, .alpha = 1, .batch_rank = 1, .batch = {0}},
      {.m = 67, .n = 45, .k = 0, .alpha = 1, .beta = 0.5},
      {.m = 67, .n = 45, .k = 0, .alpha = 1, .beta = 0},
      {.m = 67, .n = 45, .k = 0, .alpha = INFINITY, .beta = 2},
  };
  for (size_t nth = 0; nth < TW_COUNT(problems); nth++) {
    host_case host;
    host_case_create(&(matmul_case){problems[nth], .pitch = PITCH_ALIGNED}, &host);
    device_case run;
    ASSERT_OK(device_case_create(device, &host, &run, &failure));
    tw_problem problem = run.problem;
    problem.a.buffer = problem.b.buffer = NULL;
    cl_event done = NULL;
    ASSERT_OK(tw_matmul(device->context, device->queue, &problem, 0, NULL, &done, &failure));
    assert_int_equal(clWaitForEvents(1, &done), CL_SUCCESS);
    ASSERT_OK(device_case_verify(&run, &failure));
    clReleaseEvent(done);
    device_case_release(&run);
    host_case_release(&host);
  }
}

static void nan_and_infinity_reach_only_their_row_and_column(void **state) {
  host_case host;
  host_case_create(&(matmul_case){{RAGGED, .alpha = 1}, .pitch = PITCH_ALIGNED}, &host);
  host_case_set(&host, TW_ROLE_A, 0, 66, 82, INFINITY);
  host_case_set(&host, TW_ROLE_A, 0, 3, 0, NAN);
  host_case_set(&host, TW_ROLE_B, 0, 82, 44, -INFINITY);
  ASSERT_OK(run_host_case(*state, &host, &failure));
  host_case_release(&host);
}

static void prefetching_reads_nothing_past_k(void **state) {
  ASSERT_MATMUL(*state, {.m = 4096, .n = 208, .k = 104, .alpha = 1, .config = "pipeline=double"},
                .pitch = PITCH_ALIGNED);
}

static void a_config_for_one_k_serves_its_neighbours(void **state) {
  const test_device *device = *state;
  tw_problem problem = {sizeof problem, .m = 64, .n = 48, .k = 512, .alpha = 1};
  tw_plan *plan = NULL;
  ASSERT_OK(tw_plan_create(device->context, &problem, &plan, &failure));
  problem.config = tw_plan_config(plan);
  for (problem.k = 509; problem.k <= 515; problem.k++)
    ASSERT_MATMUL(device, problem, .pitch = PITCH_ALIGNED);
  tw_plan_destroy(plan);
}

// Both the candidates for this problem and those for a large one, whose stages dwarf it.
static void a_tiny_problem_is_exact_on_every_candidate(void **state) {
  const test_device *device = *state;
  tw_profile *profile = NULL;
  ASSERT_OK(tw_profile_probe(device->id, &profile, &failure));
  static const uint32_t SHAPES[][3] = {{4, 1, 3}, {2048, 2048, 2048}};
  for (size_t shape = 0; shape < TW_COUNT(SHAPES); shape++) {
    tw_problem problem = {sizeof problem, SHAPES[shape][0], SHAPES[shape][1], SHAPES[shape][2],
                          .a.ld = 2048,   .b.ld = 2048,     .c.ld = 2048};
    ASSERT_OK(tw_problem_resolve(&problem, &problem, &failure));
    const tw_workload workload = tw_workload_of(&problem);
    static const tw_pins NO_PINS;
    const tw_request request = {&workload, profile, &NO_PINS, .workspace_limit = TW_POOL_BYTES};
    static tw_ranking ranking;
    ASSERT_OK(tw_select(&request, &ranking, &failure));
    assert_true(ranking.count > 0);
    for (size_t nth = 0; nth < ranking.count; nth++) {
      if (!is_sampled(nth, 4)) continue;
      char config[TW_CONFIG_TEXT_CAPACITY];
      tw_config_format(&ranking.candidates[nth].config, config);
      ASSERT_MATMUL(device, {.m = 4, .n = 1, .k = 3, .alpha = 1, .config = config},
                    .pitch = PITCH_ALIGNED);
    }
    print_message("%zu candidates\n", ranking.count);
  }
  tw_profile_destroy(profile);
}

static void the_same_input_gives_the_same_bits(void **state) {
  const test_device *device = *state;
  enum { M = 20, N = 24, CALLS = 5 };
  host_case host;
  host_case_create(&(matmul_case){{.m = M, .n = N, .k = 5003, .alpha = 1, .config = "split_k=4"},
                                  .data = DATA_RANDOM,
                                  .tight = true},
                   &host);
  device_case run;
  ASSERT_OK(device_case_create(device, &host, &run, &failure));
  float results[CALLS][M * N];
  for (int call = 0; call < CALLS; call++) {
    ASSERT_OK(tw_matmul(device->context, device->queue, &run.problem, 0, NULL, NULL, &failure));
    assert_int_equal(clEnqueueReadBuffer(device->queue, run.problem.c.buffer, CL_TRUE, 0,
                                         sizeof results[0], results[call], 0, NULL, NULL),
                     CL_SUCCESS);
    assert_memory_equal(results[call], results[0], sizeof results[0]);
  }
  ASSERT_OK(device_case_verify(&run, &failure));
  device_case_release(&run);
  host_case_release(&host);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(ragged_shapes_are_right_in_every_layout),
      cmocka_unit_test(every_size_near_an_edge_is_right),
      cmocka_unit_test(buffers_of_just_the_right_size_serve),
      cmocka_unit_test(few_rows_or_columns_are_right_with_a_long_k),
      cmocka_unit_test(batches_have_two_dimensions_that_each_broadcast),
      cmocka_unit_test(heads_may_interleave_within_rows),
      cmocka_unit_test(many_small_matrices_are_right),
      cmocka_unit_test(a_zero_scalar_leaves_its_operands_unread),
      cmocka_unit_test(an_empty_problem_completes_its_event),
      cmocka_unit_test(nan_and_infinity_reach_only_their_row_and_column),
      cmocka_unit_test(prefetching_reads_nothing_past_k),
      cmocka_unit_test(a_config_for_one_k_serves_its_neighbours),
      cmocka_unit_test(a_tiny_problem_is_exact_on_every_candidate),
      cmocka_unit_test(the_same_input_gives_the_same_bits),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
