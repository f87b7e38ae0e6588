// A problem's operands on the host, filled with values whose result can be checked.
#ifndef TW_REFERENCE_HOST_DATA_H
#define TW_REFERENCE_HOST_DATA_H

#include <tilewright/reference.h>

#include "problem/annexes.h"
#include "problem/dtype.h"
#include "problem/problem.h"

typedef struct tw_host_data {
  tw_problem problem;  // resolved
  tw_annexes annexes;  // that it points to
  tw_fill fill;
  // What to upload, by role; NULL for a role that is not in use. C is there even if beta is 0, and
  // D only if it is apart from C. An output that the call does not read is filled with poison.
  void *bytes[TW_ROLE_COUNT];
  size_t sizes[TW_ROLE_COUNT];
  tw_role result_role;  // C or D
} tw_host_data;

// NaN in every float type; in an integer, a value that is seldom right.
static inline uint8_t tw_poison_byte(tw_dtype dtype) {
  return tw_dtype_info_of(dtype)->kind == TW_KIND_INTEGER ? 0xA5 : 0xFF;
}

// Takes any problem with no epilogue source. Its buffers only tell whether D is apart from C.
tw_status tw_host_data_create(const tw_problem *problem, tw_fill fill, uint64_t seed,
                              tw_host_data *data, tw_error *error);
void tw_host_data_release(tw_host_data *data);

#endif
