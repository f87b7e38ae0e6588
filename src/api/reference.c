#include <stdlib.h>

#include <tilewright/reference.h>

#include "base/error.h"
#include "reference/host_check.h"

struct tw_reference {
  tw_host_data data;
  tw_problem problem;  // the data's, with no D unless it is apart from C
};

tw_status tw_reference_create(const tw_problem *problem, tw_fill fill, uint64_t seed,
                              tw_reference **reference, tw_error *error) {
  if (!reference) return TW_FAIL(error, TW_INVALID_ARGUMENT, "reference is NULL");
  *reference = NULL;
  if ((unsigned)fill > TW_FILL_RANDOM) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "fill is %d, but its values are 0 to %d", (int)fill,
                   TW_FILL_RANDOM);
  }
  tw_reference *made = malloc(sizeof *made);
  if (!made) return TW_NO_MEMORY(error);
  const tw_status status = tw_host_data_create(problem, fill, seed, &made->data, error);
  if (status != TW_OK) {
    free(made);
    return status;
  }
  made->problem = made->data.problem;
  if (made->data.result_role == TW_ROLE_C) made->problem.d = (tw_matrix){0};
  *reference = made;
  return TW_OK;
}

void tw_reference_destroy(tw_reference *reference) {
  if (reference) tw_host_data_release(&reference->data);
  free(reference);
}

const tw_problem *tw_reference_problem(const tw_reference *reference) {
  return &reference->problem;
}

const void *tw_reference_data(const tw_reference *reference, tw_role role, size_t *size) {
  const bool is_role = (unsigned)role < TW_ROLE_COUNT;
  if (size) *size = is_role ? reference->data.sizes[role] : 0;
  return is_role ? reference->data.bytes[role] : NULL;
}

tw_status tw_reference_check(const tw_reference *reference, const void *result, size_t samples,
                             double *relative_error, tw_error *error) {
  if (!reference || !result) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "%s is NULL", reference ? "result" : "reference");
  }
  return tw_host_data_check(&reference->data, result, samples, relative_error, error);
}
