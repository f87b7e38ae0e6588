// The benchmark's method, on contestants in host memory.
#include "peers/peer.h"
#include "unit.h"

enum { COPIES = 3 };

static size_t calls_by_copy[COPIES];

static tw_status multiply(const contestant *self, size_t copy, tw_error *error) {
  calls_by_copy[copy]++;
  return OPENBLAS_PEER.call(self, copy, error);
}

static tw_status do_nothing(const contestant *self, size_t copy, tw_error *error) {
  (void)self, (void)copy, (void)error;
  return TW_OK;
}

static tw_status spoil_a_corner(const contestant *self, size_t copy, tw_error *error) {
  const tw_status status = OPENBLAS_PEER.call(self, copy, error);
  *(float *)operands_address(self->operands, TW_ROLE_C, copy) += 1;
  return status;
}

static tw_reference *data_for(const problem_spec *spec) {
  const tw_problem problem = spec_problem(spec, 0);
  tw_reference *data = NULL;
  ASSERT_OK(tw_reference_create(&problem, TW_FILL_RANDOM, 1, &data, &failure));
  return data;
}

static void a_wrong_contestant_cannot_hide_behind_a_right_one(void **state) {
  (void)state;
  const session on = {.info.is_cpu = true};
  char version[PEER_VERSION_CAPACITY];
  ASSERT_OK(OPENBLAS_PEER.open(&on, version, &failure));
  tw_reference *data =
      data_for(&(problem_spec){.m = 5, .n = 6, .k = 7, .batch = 2, .layout = "tn"});
  operands held;
  ASSERT_OK(operands_create(&on, OPENBLAS_PEER.memory, data, COPIES, &held, &failure));
  size_t next_copy = 0;
  contestant field[] = {{.call = multiply, .operands = &held, .next_copy = &next_copy},
                        {.call = do_nothing, .operands = &held, .next_copy = &next_copy},
                        {.call = spoil_a_corner, .operands = &held, .next_copy = &next_copy}};
  contest_run(&on, field, 3, 0.001);

  assert_int_equal(field[0].failure.status, TW_OK);
  assert_int_equal(field[0].turns, 7);
  assert_true(field[0].seconds > 0 && field[0].relative_error < 1e-6);
  assert_int_equal(field[1].failure.status, TW_WRONG_RESULT);
  assert_int_equal(field[2].failure.status, TW_WRONG_RESULT);
  for (int copy = 0; copy < COPIES; copy++) assert_true(calls_by_copy[copy] > 0);
  operands_release(&held);
  tw_reference_destroy(data);
}

static void only_a_memory_bound_problem_rotates(void **state) {
  (void)state;
  const tw_profile_info gpu = {.cache_bytes = 100 << 20};
  tw_reference *skinny = data_for(&(problem_spec){.m = 1, .n = 512, .k = 512});
  tw_reference *square = data_for(&(problem_spec){.m = 512, .n = 512, .k = 512});
  const size_t rotated_bytes = contest_copies(&gpu, skinny) * operands_footprint(skinny);
  assert_true(rotated_bytes >= 4 * gpu.cache_bytes);
  assert_int_equal(contest_copies(&gpu, square), 1);
  tw_reference_destroy(skinny);
  tw_reference_destroy(square);
}

static void quantiles_lie_between_their_neighbours(void **state) {
  (void)state;
  double values[] = {40, 10, 30, 20};
  assert_true(quantile(values, 4, 0.5) == 25);
  assert_true(quantile(values, 4, 0.25) == 17.5);
  assert_true(quantile(values, 1, 0.75) == 10);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_wrong_contestant_cannot_hide_behind_a_right_one),
      cmocka_unit_test(only_a_memory_bound_problem_rotates),
      cmocka_unit_test(quantiles_lie_between_their_neighbours),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
