#include "problem/annexes.h"

#include "problem/dtype.h"

const char *tw_annex_role_name(tw_role role) {
#define ARGUMENT(nth) "epilogue_arguments.list[" #nth "].array"
  static const char *const NAMES[] = {
      "groups.ends",     "indexing.a.indices", "indexing.b.indices", "indexing.out.indices",
      "indexing.alphas", "indexing.betas",     ARGUMENT(0),          ARGUMENT(1),
      ARGUMENT(2),       ARGUMENT(3),          ARGUMENT(4),          ARGUMENT(5),
      ARGUMENT(6),       ARGUMENT(7)};
  return NAMES[role - TW_ROLE_ENDS];
}

static const tw_array *given_array(const tw_groups *groups, const tw_indexing *indexing,
                                   tw_role role) {
  if (role == TW_ROLE_ENDS) return groups ? &groups->ends : NULL;
  if (!indexing) return NULL;
  const tw_array *const arrays[] = {&indexing->a.indices, &indexing->b.indices,
                                    &indexing->out.indices, &indexing->alphas, &indexing->betas};
  return arrays[role - TW_ROLE_A_INDICES];
}

tw_dtype tw_product_array_dtype(const tw_problem *problem, tw_role role) {
  if (role < TW_ROLE_ALPHAS) return TW_I32;
  if (tw_dtype_is_complex(problem->a.dtype)) return problem->a.dtype;
  return problem->a.dtype == TW_F64 || problem->b.dtype == TW_F64 ? TW_F64 : TW_F32;
}

tw_array tw_product_array(const tw_problem *problem, tw_role role) {
  const tw_array *given = given_array(problem->groups, problem->indexing, role);
  if (!given || (role != TW_ROLE_ENDS && !tw_array_is_in_use(given))) return (tw_array){0};
  tw_array array = *given;
  if (!array.dtype) array.dtype = tw_product_array_dtype(problem, role);
  if (!array.batch_strides[0] && !array.batch_strides[1]) {
    array.batch_strides[0] = problem->batch[1];
    array.batch_strides[1] = 1;
  }
  return array;
}

size_t tw_argument_count(const tw_problem *problem) {
  return problem->epilogue_source && problem->epilogue_arguments
             ? problem->epilogue_arguments->count
             : 0;
}

tw_epilogue_argument tw_argument_at(const tw_problem *problem, size_t nth) {
  if (nth >= tw_argument_count(problem)) return (tw_epilogue_argument){0};
  tw_epilogue_argument argument = problem->epilogue_arguments->list[nth];
  tw_matrix *array = &argument.array;
  if (!tw_argument_is_array(argument.kind)) {
    *array = (tw_matrix){0};
    return argument;
  }
  if (!array->dtype) array->dtype = problem->d.dtype;
  if (argument.kind != TW_ARGUMENT_PER_ELEMENT)
    array->layout = argument.kind == TW_ARGUMENT_PER_ROW ? TW_COL_MAJOR : TW_ROW_MAJOR;
  if (!array->ld) array->ld = array->layout == TW_ROW_MAJOR ? problem->n : problem->m;
  for (int axis = 0; axis < 2; axis++) {
    if (problem->batch[axis] == 1) array->batch_strides[axis] = 0;
  }
  return argument;
}

tw_array *tw_annex_array(tw_annexes *annexes, tw_role role) {
  return (tw_array *)given_array(&annexes->groups, &annexes->indexing, role);
}

void tw_annexes_adopt(tw_annexes *copies, tw_problem *problem) {
  *copies = (tw_annexes){0};
  if (problem->indexing) copies->indexing = *problem->indexing;
  copies->groups.struct_size = sizeof copies->groups;
  copies->indexing.struct_size = sizeof copies->indexing;
  for (tw_role role = TW_ROLE_ENDS; role <= TW_ROLE_BETAS; role++) {
    tw_array *array = tw_annex_array(copies, role);
    *array = tw_product_array(problem, role);
    array->buffer = NULL;
  }
  if (problem->groups) problem->groups = &copies->groups;
  if (problem->indexing) problem->indexing = &copies->indexing;
  problem->epilogue_arguments = NULL;
}
