// The problems that differ from a given one only in a smaller m, n or k. Nothing here needs a
// device.
#ifndef TW_RUNTIME_SHAPE_RANGE_H
#define TW_RUNTIME_SHAPE_RANGE_H

#include "problem/problem.h"

typedef struct tw_shape_range {
  tw_problem largest;  // as it was given
  tw_problem resolved;
  size_t least[3], lengths[3];  // of m, n and k
  size_t count;
} tw_shape_range;

tw_status tw_shape_range_of(const tw_problem *largest, const size_t least[3], tw_shape_range *range,
                            tw_error *error);

// False if there is no such problem, as where k ends inside a block.
bool tw_shape_range_at(const tw_shape_range *range, size_t nth, tw_problem *member);

#endif
