// Groups, indices and an epilogue's arguments: what is refused, and which bytes they need.
#include "problem/problem.h"
#include "problem/workload.h"
#include "unit.h"

static tw_problem batch_of(size_t count) {
  tw_problem problem = tw_problem_of(10, 6, 4);
  problem.batch_rank = 1;
  problem.batch[0] = count;
  problem.b.batch_strides[0] = 24;
  return problem;
}

static void assert_refused(tw_problem problem, const char *words) {
  ASSERT_FAILS(tw_problem_resolve(&problem, &problem, &failure), TW_INVALID_ARGUMENT, words);
}

static size_t bytes_of(const tw_problem *problem, tw_role role) {
  size_t size = 0;
  ASSERT_OK(tw_problem_buffer_size(problem, role, &size, &failure));
  return size;
}

static void groups_share_a_and_the_output(void **state) {
  (void)state;
  tw_groups groups = {sizeof groups};
  tw_problem problem = batch_of(3);
  problem.groups = &groups;
  assert_int_equal(bytes_of(&problem, TW_ROLE_ENDS), 12);
  assert_int_equal(bytes_of(&problem, TW_ROLE_A), 160);
  assert_int_equal(bytes_of(&problem, TW_ROLE_B), 288);
  assert_int_equal(bytes_of(&problem, TW_ROLE_C), 240);
  assert_int_equal(bytes_of(&problem, TW_ROLE_B_INDICES), 0);

  tw_problem wrong = problem;
  wrong.c.batch_strides[0] = 60;
  assert_refused(wrong, "c.batch_strides[0] is 60, but groups are rows of one matrix");
  wrong = problem;
  wrong.batch[0] = TW_MAX_GROUPS + 1;
  assert_refused(wrong, "above the limit of 4096 groups");
  wrong = problem;
  wrong.batch_rank = wrong.batch[1] = 2;
  assert_refused(wrong, "groups are a batch of rank 1");
  wrong = problem;
  wrong.a = (tw_matrix){.layout = TW_COL_MAJOR, .dtype = TW_I4};
  assert_refused(wrong, "a.layout must be TW_ROW_MAJOR");
  wrong = problem;
  wrong.indexing = &(tw_indexing){sizeof(tw_indexing)};
  assert_refused(wrong, "groups and indexing are both set");
  groups.ends.dtype = TW_F32;
  assert_refused(problem, "groups.ends.dtype must be i32");
  groups.struct_size = 0;
  assert_refused(problem, "set it to sizeof(tw_groups)");
}

static void indices_range_over_their_count(void **state) {
  (void)state;
  tw_indexing indexing = {sizeof indexing, .b = {{.dtype = TW_I32}, 100}};
  tw_problem problem = batch_of(1);
  problem.indexing = &indexing;
  problem.bias_axis = TW_BIAS_PER_COL;
  problem.bias.batch_strides[0] = 6;
  assert_int_equal(bytes_of(&problem, TW_ROLE_B), 100 * 24 * 4);
  assert_int_equal(bytes_of(&problem, TW_ROLE_BIAS), 100 * 6 * 4);
  assert_int_equal(bytes_of(&problem, TW_ROLE_A), 160);
  assert_int_equal(bytes_of(&problem, TW_ROLE_B_INDICES), 4);

  tw_problem wrong = problem;
  wrong.b.batch_strides[0] = 0;
  assert_refused(wrong, "b has indices, but its batch_strides[0] is 0");
  indexing.alphas.dtype = TW_F16;
  assert_refused(problem, "indexing.alphas.dtype must be f32");
  indexing.alphas.dtype = TW_F32;
  wrong = problem;
  wrong.dtype = TW_I8;
  assert_refused(wrong, "indexing.alphas needs an output of floats");
  indexing.out.count = 2;
  assert_refused(problem, "indexing.out.count is set, but its indices have no buffer");
  indexing.b.count = 0;
  assert_refused(problem, "indexing.b.count is 0");
}

static void arguments_are_checked_by_their_kind(void **state) {
  (void)state;
  tw_epilogue_arguments arguments = {
      sizeof arguments, 2, {{TW_ARGUMENT_PER_ROW}, {TW_ARGUMENT_PER_ELEMENT, .array.ld = 8}}};
  tw_problem problem = tw_problem_of(10, 6, 4);
  problem.dtype = TW_F16;
  problem.epilogue_arguments = &arguments;
  assert_refused(problem, "there is no epilogue_source");
  problem.epilogue_source = "";
  assert_int_equal(bytes_of(&problem, TW_ROLE_FIRST_ARGUMENT), 20);
  assert_int_equal(bytes_of(&problem, TW_ROLE_FIRST_ARGUMENT + 1), (9 * 8 + 6) * 2);
  assert_int_equal(bytes_of(&problem, TW_ROLE_LAST_ARGUMENT), 0);

  tw_epilogue_argument *second = &arguments.list[1];
  second->array.ld = 5;
  assert_refused(problem, "list[1].array.ld is 5");
  *second = (tw_epilogue_argument){TW_ARGUMENT_PER_COL, .array.dtype = TW_Q4_0};
  assert_refused(problem, "list[1].array cannot be q4_0");
  second->kind = TW_ARGUMENT_SCALAR;
  assert_refused(problem, "that argument's kind is no array's");
  second->kind = (tw_argument_kind)9;
  assert_refused(problem, "list[1].kind is 9");
  arguments.count = TW_MAX_EPILOGUE_ARGUMENTS + 1;
  assert_refused(problem, "above the limit of 8");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(groups_share_a_and_the_output),
      cmocka_unit_test(indices_range_over_their_count),
      cmocka_unit_test(arguments_are_checked_by_their_kind),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
