#include "runtime/shape_range.h"

#include <tilewright/cache.h>

#include "base/error.h"
#include "base/numbers.h"

tw_status tw_shape_range_of(const tw_problem *largest, const size_t least[3], tw_shape_range *range,
                            tw_error *error) {
  if (!least) return TW_FAIL(error, TW_INVALID_ARGUMENT, "least is NULL");
  *range = (tw_shape_range){0};
  TW_TRY(tw_problem_resolve(largest, &range->resolved, error));
  memcpy(&range->largest, largest, TW_MIN(largest->struct_size, sizeof *largest));
  range->largest.struct_size = sizeof *largest;
  const size_t most[] = {largest->m, largest->n, largest->k};
  double count = 1;
  for (size_t axis = 0; axis < TW_COUNT(most); axis++) {
    if (least[axis] > most[axis]) {
      return TW_FAIL(error, TW_INVALID_ARGUMENT, "the range of %c, %zu..%zu, runs backwards",
                     "mnk"[axis], least[axis], most[axis]);
    }
    range->least[axis] = least[axis];
    range->lengths[axis] = most[axis] - least[axis] + 1;
    count *= (double)range->lengths[axis];
  }
  if (count > TW_MAX_RANGE_SHAPES) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT,
                   "the range has %.0f shapes, and the most is %d; let fewer sizes vary", count,
                   TW_MAX_RANGE_SHAPES);
  }
  range->count = (size_t)count;
  return TW_OK;
}

// A stride of whole gapless rows stays that many rows, and so is aligned as they are.
static void shrink_strides(tw_matrix *matrix, size_t largest_ld, size_t ld) {
  for (size_t axis = 0; axis < 2 && !matrix->ld && largest_ld; axis++) {
    size_t *stride = &matrix->batch_strides[axis];
    if (*stride % largest_ld == 0) *stride = *stride / largest_ld * ld;
  }
}

bool tw_shape_range_at(const tw_shape_range *range, size_t nth, tw_problem *member) {
  *member = range->largest;
  size_t *const sizes[] = {&member->m, &member->n, &member->k};
  for (size_t axis = 0; axis < TW_COUNT(sizes); nth /= range->lengths[axis++])
    *sizes[axis] = range->least[axis] + nth % range->lengths[axis];
  tw_problem resolved;
  if (tw_problem_resolve(member, &resolved, NULL) != TW_OK) return false;
  shrink_strides(&member->a, range->resolved.a.ld, resolved.a.ld);
  shrink_strides(&member->b, range->resolved.b.ld, resolved.b.ld);
  shrink_strides(&member->c, range->resolved.c.ld, resolved.c.ld);
  shrink_strides(&member->d, range->resolved.d.ld, resolved.d.ld);
  return true;
}
