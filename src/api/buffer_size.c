#include <tilewright/problem.h>

#include "base/error.h"
#include "problem/problem.h"

tw_status tw_problem_buffer_size(const tw_problem *problem, tw_role role, size_t *size,
                                 tw_error *error) {
  if (!size) return TW_FAIL(error, TW_INVALID_ARGUMENT, "size is NULL");
  *size = 0;
  if ((unsigned)role >= TW_ROLE_COUNT) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "role is %d, but its values are 0 to %d", (int)role,
                   TW_ROLE_COUNT - 1);
  }
  tw_problem resolved;
  TW_TRY(tw_problem_resolve(problem, &resolved, error));
  if (role == TW_ROLE_D && !problem->d.buffer && !problem->d.dtype) return TW_OK;
  const tw_region region = tw_problem_region(&resolved, role);
  tw_region_end(&region, size);
  return TW_OK;
}
