#include "problem/annex_checks.h"

#include "base/sized_struct.h"
#include "problem/annexes.h"
#include "problem/field_checks.h"

// None has grown yet, so one that passes can be read in place.
#define CHECK_STRUCT_SIZE(type, given) \
  tw_sized_struct_read(#type, given, sizeof(type), &(type){0}, sizeof(type), error)

static tw_status check_groups(const tw_problem *problem, tw_error *error) {
  TW_TRY(CHECK_STRUCT_SIZE(tw_groups, problem->groups));
  if (problem->indexing) return REFUSE("groups and indexing are both set; a problem takes one");
  if (problem->batch[1] != 1)
    return REFUSE("batch[1] is %zu, but groups are a batch of rank 1", problem->batch[1]);
  if (problem->batch[0] <= TW_MAX_GROUPS) return TW_OK;
  return REFUSE("batch[0] is %zu, above the limit of %d groups", problem->batch[0], TW_MAX_GROUPS);
}

static tw_status check_index(const char *name, const tw_index *index, tw_error *error) {
  if (!tw_array_is_in_use(&index->indices)) {
    return index->count ? REFUSE("%s is set, but its indices have no buffer and no dtype", name)
                        : TW_OK;
  }
  if (index->count == 0) return REFUSE("%s is 0; set it to the number of matrices", name);
  return tw_check_extent(name, index->count, error);
}

static tw_status check_indexing(const tw_indexing *indexing, tw_error *error) {
  TW_TRY(CHECK_STRUCT_SIZE(tw_indexing, indexing));
  TW_TRY(check_index("indexing.a.count", &indexing->a, error));
  TW_TRY(check_index("indexing.b.count", &indexing->b, error));
  return check_index("indexing.out.count", &indexing->out, error);
}

static tw_status check_argument_count(const tw_problem *problem, tw_error *error) {
  TW_TRY(CHECK_STRUCT_SIZE(tw_epilogue_arguments, problem->epilogue_arguments));
  const size_t count = problem->epilogue_arguments->count;
  if (count > TW_MAX_EPILOGUE_ARGUMENTS) {
    return REFUSE("epilogue_arguments.count is %zu, above the limit of %d", count,
                  TW_MAX_EPILOGUE_ARGUMENTS);
  }
  if (count == 0 || problem->epilogue_source) return TW_OK;
  return REFUSE("epilogue_arguments is set, but there is no epilogue_source to take them");
}

tw_status tw_check_annex_sizes(const tw_problem *problem, tw_error *error) {
  if (problem->groups) TW_TRY(check_groups(problem, error));
  if (problem->indexing) TW_TRY(check_indexing(problem->indexing, error));
  return problem->epilogue_arguments ? check_argument_count(problem, error) : TW_OK;
}

static tw_status check_strides(const tw_problem *problem, tw_role role, tw_error *error) {
  const tw_region region = tw_problem_region(problem, role);
  const char *name = tw_role_name(role);
  if (problem->groups && role != TW_ROLE_B && region.strides[2]) {
    return REFUSE("%s.batch_strides[0] is %zu, but groups are rows of one matrix; set it to 0",
                  name, region.strides[2]);
  }
  // C is left alone where there is a D and no beta.
  const bool matters = role != TW_ROLE_C || tw_has_beta(problem) || tw_problem_is_in_place(problem);
  if (!matters || !tw_index_of(problem, role) || region.extents[2] == 1 || region.strides[2] ||
      !region.extents[0] || !region.extents[1])
    return TW_OK;
  return REFUSE(
      "%s has indices, but its batch_strides[0] is 0; set it to the step between matrices", name);
}

static tw_status check_product_array(const tw_problem *problem, tw_role role, tw_error *error) {
  const tw_dtype dtype = tw_product_array(problem, role).dtype;
  if (!dtype) return TW_OK;
  const char *name = tw_role_name(role);
  const tw_dtype needed = tw_product_array_dtype(problem, role);
  if (dtype != needed) return REFUSE("%s.dtype must be %s", name, tw_name_of(needed));
  if (role >= TW_ROLE_ALPHAS && tw_dtype_info_of(problem->d.dtype)->kind == TW_KIND_INTEGER)
    return REFUSE("%s needs an output of floats, not %s", name, tw_name_of(problem->d.dtype));
  const tw_region region = tw_problem_region(problem, role);
  return tw_check_end(role, &region, error);
}

static tw_status check_argument(const tw_problem *problem, size_t nth, tw_error *error) {
  const tw_epilogue_argument *given = &problem->epilogue_arguments->list[nth];
  const tw_role role = TW_ROLE_FIRST_ARGUMENT + nth;
  const char *name = tw_role_name(role);
  if ((unsigned)given->kind > TW_ARGUMENT_BATCH_INDEX) {
    return REFUSE("epilogue_arguments.list[%zu].kind is %d, but its values are 0 to %d", nth,
                  (int)given->kind, TW_ARGUMENT_BATCH_INDEX);
  }
  if (!tw_argument_is_array(given->kind)) {
    return given->array.buffer || given->array.dtype
               ? REFUSE("%s is set, but that argument's kind is no array's", name)
               : TW_OK;
  }
  TW_TRY(tw_check_enum(name, "layout", given->array.layout, TW_COL_MAJOR, error));
  if (given->kind != TW_ARGUMENT_PER_ELEMENT && given->array.ld)
    return REFUSE("%s.ld is set, but values for each row or column are gapless", name);
  const tw_matrix array = tw_argument_at(problem, nth).array;
  TW_TRY(tw_check_dtype(role, array.dtype, TW_USE_OUTPUT, error));
  const tw_region region = tw_problem_region(problem, role);
  TW_TRY(tw_check_ld(role, &region, array.layout, error));
  return tw_check_end(role, &region, error);
}

tw_status tw_resolve_annexes(tw_problem *problem, tw_error *error) {
  for (tw_role role = TW_ROLE_ENDS; role <= TW_ROLE_BETAS; role++)
    TW_TRY(check_product_array(problem, role, error));
  if (tw_product_array(problem, TW_ROLE_ALPHAS).dtype) {
    problem->alpha = 1;
    problem->alpha_imaginary = 0;
  }
  if (tw_product_array(problem, TW_ROLE_BETAS).dtype) {
    problem->beta = 1;
    problem->beta_imaginary = 0;
  }
  for (tw_role role = TW_ROLE_A; role <= TW_ROLE_D; role++)
    TW_TRY(check_strides(problem, role, error));
  if (problem->groups && tw_dtype_is_packed(problem->a.dtype) &&
      problem->a.layout != TW_ROW_MAJOR) {
    return REFUSE("a group may start within a byte of %s, so a.layout must be TW_ROW_MAJOR",
                  tw_name_of(problem->a.dtype));
  }
  for (size_t nth = 0; nth < tw_argument_count(problem); nth++)
    TW_TRY(check_argument(problem, nth, error));
  return TW_OK;
}
