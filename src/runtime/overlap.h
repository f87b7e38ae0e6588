// Whether two strided blocks of one buffer share a byte.
#ifndef TW_RUNTIME_OVERLAP_H
#define TW_RUNTIME_OVERLAP_H

#include <stdbool.h>
#include <stddef.h>

enum { TW_FOOTPRINT_RANK = 3 };

// Runs of bytes, repeated along up to three strides. The last run ends at `end`.
typedef struct tw_footprint {
  size_t begin, end;
  size_t strides[TW_FOOTPRINT_RANK];  // in bytes; 0 where there is no repeat
  size_t extents[TW_FOOTPRINT_RANK];
} tw_footprint;

// True only if they share none. It sees that for blocks that are cut from one matrix or one batch
// of matrices, and errs towards false for strides that have nothing in common.
bool tw_footprints_disjoint(const tw_footprint *left, const tw_footprint *right);

#endif
