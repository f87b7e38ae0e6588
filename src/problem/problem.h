// Checks a caller's problem and fills in its defaults. Nothing here allocates.
#ifndef TW_PROBLEM_PROBLEM_H
#define TW_PROBLEM_PROBLEM_H

#include <tilewright/status.h>

#include "problem/region.h"

// Beyond this, a sum of i8 products can overflow i32.
#define TW_MAX_INTEGER_K 131071U
#define TW_MAX_EPILOGUE_BYTES (1U << 20)

// Checks all but the buffers. In `resolved`:
// - every matrix has its dtype and ld, and `d` is a copy of `c` unless the caller set it apart;
// - an array's dtype is TW_DTYPE_DEFAULT exactly if the array is not in use;
// - batch_rank is 2, and a dimension that the caller did not use has extent 1;
// - a batch stride is 0 where the extent is 1;
// - the annexes are still the caller's: see problem/annexes.h.
tw_status tw_problem_resolve(const tw_problem *given, tw_problem *resolved, tw_error *error);

#endif
