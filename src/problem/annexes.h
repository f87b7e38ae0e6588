// The structs that a problem points to: its groups, its indexing and its epilogue's arguments. They
// stay the caller's, so a resolved problem's are read through these, which fill in the defaults.
#ifndef TW_PROBLEM_ANNEXES_H
#define TW_PROBLEM_ANNEXES_H

#include <stdbool.h>

#include <tilewright/problem.h>

static inline bool tw_array_is_in_use(const tw_array *array) {
  return array->buffer || array->dtype;
}

static inline bool tw_has_annexes(const tw_problem *problem) {
  return problem->groups || problem->indexing || problem->epilogue_arguments;
}

static inline bool tw_argument_is_array(tw_argument_kind kind) {
  return kind != TW_ARGUMENT_SCALAR && kind != TW_ARGUMENT_BATCH_INDEX;
}

const char *tw_annex_role_name(tw_role role);

// The array of a role from TW_ROLE_ENDS to TW_ROLE_BETAS; it has no dtype if it is not in use.
tw_array tw_product_array(const tw_problem *problem, tw_role role);
// The type that such an array must have.
tw_dtype tw_product_array_dtype(const tw_problem *problem, tw_role role);

size_t tw_argument_count(const tw_problem *problem);
// Its array has no dtype unless it is one. Values for each row are a column, and the others a row.
tw_epilogue_argument tw_argument_at(const tw_problem *problem, size_t nth);

// For those who outlive the call, or give the problem buffers of their own.
typedef struct tw_annexes {
  tw_groups groups;
  tw_indexing indexing;
} tw_annexes;

// Points the problem at copies with no buffers, and drops its epilogue's arguments.
void tw_annexes_adopt(tw_annexes *copies, tw_problem *problem);
// For a role from TW_ROLE_ENDS to TW_ROLE_BETAS.
tw_array *tw_annex_array(tw_annexes *annexes, tw_role role);

#endif
