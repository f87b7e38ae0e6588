// The products of a batch of host data, as its arrays give them.
#ifndef TW_REFERENCE_PRODUCTS_H
#define TW_REFERENCE_PRODUCTS_H

#include "reference/host_data.h"

typedef struct tw_number {
  double real, imaginary;
} tw_number;

// The element at that index, which may be complex.
tw_number tw_number_at(tw_dtype dtype, const void *slice, size_t index);

typedef struct tw_product {
  size_t nth;  // in the batch
  size_t first_row, rows;
  tw_number alpha, beta;
} tw_product;

tw_product tw_product_at(const tw_host_data *data, size_t nth);

// Which of a role's matrices the nth product takes, counting as tw_region_slice does.
size_t tw_matrix_of_product(const tw_host_data *data, tw_role role, size_t nth);

#endif
