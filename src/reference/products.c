#include "reference/products.h"

#include "problem/codec.h"

tw_number tw_number_at(tw_dtype dtype, const void *slice, size_t index) {
  if (!tw_dtype_is_complex(dtype)) return (tw_number){tw_decode(dtype, slice, index), 0};
  const tw_dtype part = tw_part_dtype(dtype);
  return (tw_number){tw_decode(part, slice, 2 * index), tw_decode(part, slice, 2 * index + 1)};
}

static tw_number value_of(const tw_host_data *data, tw_role role, size_t nth) {
  const tw_region region = tw_problem_region(&data->problem, role);
  return tw_number_at(region.dtype, data->bytes[role], tw_region_slice(&region, nth));
}

tw_product tw_product_at(const tw_host_data *data, size_t nth) {
  const tw_problem *problem = &data->problem;
  tw_product product = {nth,
                        0,
                        problem->m,
                        {problem->alpha, problem->alpha_imaginary},
                        {problem->beta, problem->beta_imaginary}};
  if (problem->groups) {
    product.first_row = nth ? (size_t)value_of(data, TW_ROLE_ENDS, nth - 1).real : 0;
    product.rows = (size_t)value_of(data, TW_ROLE_ENDS, nth).real - product.first_row;
  }
  if (data->bytes[TW_ROLE_ALPHAS]) product.alpha = value_of(data, TW_ROLE_ALPHAS, nth);
  if (data->bytes[TW_ROLE_BETAS]) product.beta = value_of(data, TW_ROLE_BETAS, nth);
  return product;
}

size_t tw_matrix_of_product(const tw_host_data *data, tw_role role, size_t nth) {
  const tw_problem *problem = &data->problem;
  const tw_index *index = tw_index_of(problem, role);
  if (!index) return nth;
  const tw_role indices = index == &problem->indexing->a   ? TW_ROLE_A_INDICES
                          : index == &problem->indexing->b ? TW_ROLE_B_INDICES
                                                           : TW_ROLE_OUT_INDICES;
  return (size_t)value_of(data, indices, nth).real * problem->batch[1] + nth % problem->batch[1];
}
