// The sums of some rows by some columns of a product, which share the decoding of operands.
#ifndef TW_REFERENCE_PATCH_SUMS_H
#define TW_REFERENCE_PATCH_SUMS_H

#include "reference/products.h"

// A complex element takes two columns, and two steps of the depth.
enum { TW_PATCH_SIDE = 128, TW_PATCH_DEPTH = 16 };

typedef struct tw_patch {
  size_t batch;
  size_t counts[2];                    // by tw_side: rows, columns
  uint32_t indices[2][TW_PATCH_SIDE];  // they need not be neighbours
} tw_patch;

// Too large for a thread's stack. `operands` must start as zeros.
typedef struct tw_patch_sums {
  double sums[TW_PATCH_SIDE][TW_PATCH_SIDE];
  double squares[TW_PATCH_SIDE][TW_PATCH_SIDE];  // of the products
  double operands[2][TW_PATCH_DEPTH][TW_PATCH_SIDE];
} tw_patch_sums;

void tw_sum_patch(const tw_host_data *data, const tw_patch *where, tw_patch_sums *scratch);

typedef struct tw_patch_sum {
  tw_number value;
  double norm;  // of its products
} tw_patch_sum;

// By its place in the patch.
tw_patch_sum tw_patch_sum_at(const tw_host_data *data, const tw_patch_sums *scratch, size_t row,
                             size_t col);

// The matrix of a role that one product takes.
typedef struct tw_host_view {
  tw_dtype dtype;
  const uint8_t *start;
  size_t slice_bytes;
} tw_host_view;

tw_host_view tw_host_view_of(const tw_host_data *data, tw_role role, const void *bytes,
                             size_t batch);
tw_number tw_view_at(const tw_host_view *matrix, tw_layout layout, size_t row, size_t col);

#endif
