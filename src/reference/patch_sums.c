#include "reference/patch_sums.h"

#include <math.h>
#include <string.h>

#include <tilewright/stage.h>

#include "base/numbers.h"

enum { STRIP = 8 };

tw_host_view tw_host_view_of(const tw_host_data *data, tw_role role, const void *bytes,
                             size_t batch) {
  const tw_region region = tw_problem_region(&data->problem, role);
  if (!region.dtype) return (tw_host_view){0};
  const size_t unit = tw_dtype_unit_bytes(region.dtype);
  const size_t start =
      tw_region_slice(&region, tw_matrix_of_product(data, role, batch) * region.extents[1]);
  return (tw_host_view){region.dtype, (const uint8_t *)bytes + start * unit,
                        region.strides[1] * unit};
}

tw_number tw_view_at(const tw_host_view *matrix, tw_layout layout, size_t row, size_t col) {
  const size_t slice = layout == TW_ROW_MAJOR ? row : col;
  return tw_number_at(matrix->dtype, matrix->start + slice * matrix->slice_bytes,
                      row + col - slice);
}

typedef struct operand_views {
  tw_host_view stored, scales, zeros;
  tw_layout layout;
  const tw_scaling *scaling;
  bool is_conjugated;
} operand_views;

static operand_views views_of(const tw_host_data *data, bool lhs, size_t batch) {
  const tw_problem *problem = &data->problem;
  const tw_role stored = lhs ? TW_ROLE_A : TW_ROLE_B;
  const tw_role scales = lhs ? TW_ROLE_A_SCALES : TW_ROLE_B_SCALES;
  const tw_role zeros = lhs ? TW_ROLE_A_ZERO_POINTS : TW_ROLE_B_ZERO_POINTS;
  return (operand_views){tw_host_view_of(data, stored, data->bytes[stored], batch),
                         tw_host_view_of(data, scales, data->bytes[scales], batch),
                         tw_host_view_of(data, zeros, data->bytes[zeros], batch),
                         lhs ? problem->a.layout : problem->b.layout,
                         lhs ? &problem->a_scaling : &problem->b_scaling,
                         lhs ? problem->conjugate_a : problem->conjugate_b};
}

static tw_number value_at(const operand_views *operand, size_t row, size_t col) {
  tw_number value = tw_view_at(&operand->stored, operand->layout, row, col);
  if (operand->is_conjugated) value.imaginary = -value.imaginary;
  if (!operand->zeros.dtype && !operand->scales.dtype) return value;
  row = operand->scaling->block_rows ? row / operand->scaling->block_rows : 0;
  col = operand->scaling->block_cols ? col / operand->scaling->block_cols : 0;
  if (operand->zeros.dtype)
    value.real -= tw_view_at(&operand->zeros, operand->layout, row, col).real;
  if (operand->scales.dtype)
    value.real *= tw_view_at(&operand->scales, operand->layout, row, col).real;
  return value;
}

static void decode_operand(const operand_views *operand, tw_side side, const tw_patch *where,
                           size_t first_k, size_t depth, double values[][TW_PATCH_SIDE]) {
  const bool is_complex = tw_dtype_is_complex(operand->stored.dtype);
  for (size_t step = 0; step < depth; step++) {
    for (size_t nth = 0; nth < where->counts[side]; nth++) {
      const size_t outer = where->indices[side][nth];
      const tw_number value = side == TW_LHS ? value_at(operand, outer, first_k + step)
                                             : value_at(operand, first_k + step, outer);
      if (!is_complex) {
        values[step][nth] = value.real;
      } else if (side == TW_LHS) {
        values[2 * step][nth] = value.real;
        values[2 * step + 1][nth] = value.imaginary;
      } else {
        values[2 * step][2 * nth] = values[2 * step + 1][2 * nth + 1] = value.real;
        values[2 * step][2 * nth + 1] = value.imaginary;
        values[2 * step + 1][2 * nth] = -value.imaginary;
      }
    }
  }
}

// A fixed width lets the compiler keep the sums in vector registers.
static void add_strip(tw_patch_sums *scratch, size_t row, size_t col, size_t depth) {
  double sums[STRIP];
  double squares[STRIP];
  memcpy(sums, &scratch->sums[row][col], sizeof sums);
  memcpy(squares, &scratch->squares[row][col], sizeof squares);
  for (size_t step = 0; step < depth; step++) {
    const double lhs = scratch->operands[TW_LHS][step][row];
#pragma GCC unroll 8
    for (size_t nth = 0; nth < STRIP; nth++) {
      const double product = lhs * scratch->operands[TW_RHS][step][col + nth];
      sums[nth] += product;
      squares[nth] += product * product;
    }
  }
  memcpy(&scratch->sums[row][col], sums, sizeof sums);
  memcpy(&scratch->squares[row][col], squares, sizeof squares);
}

void tw_sum_patch(const tw_host_data *data, const tw_patch *where, tw_patch_sums *scratch) {
  const size_t parts = tw_dtype_parts(data->problem.d.dtype);
  const size_t rows = where->counts[TW_LHS];
  const size_t cols = tw_round_up(where->counts[TW_RHS] * parts, STRIP);
  for (size_t row = 0; row < rows; row++) {
    memset(scratch->sums[row], 0, cols * sizeof(double));
    memset(scratch->squares[row], 0, cols * sizeof(double));
  }
  const operand_views lhs = views_of(data, true, where->batch);
  const operand_views rhs = views_of(data, false, where->batch);
  const size_t k = tw_has_alpha(&data->problem) ? data->problem.k : 0;
  for (size_t first_k = 0; first_k < k; first_k += TW_PATCH_DEPTH / parts) {
    const size_t depth = TW_MIN(TW_PATCH_DEPTH / parts, k - first_k);
    decode_operand(&lhs, TW_LHS, where, first_k, depth, scratch->operands[TW_LHS]);
    decode_operand(&rhs, TW_RHS, where, first_k, depth, scratch->operands[TW_RHS]);
    for (size_t row = 0; row < rows; row++) {
      for (size_t col = 0; col < cols; col += STRIP) add_strip(scratch, row, col, depth * parts);
    }
  }
}

tw_patch_sum tw_patch_sum_at(const tw_host_data *data, const tw_patch_sums *scratch, size_t row,
                             size_t col) {
  const double *sums = scratch->sums[row];
  const double *squares = scratch->squares[row];
  if (!tw_dtype_is_complex(data->problem.d.dtype))
    return (tw_patch_sum){{sums[col], 0}, sqrt(squares[col])};
  return (tw_patch_sum){{sums[2 * col], sums[2 * col + 1]},
                        sqrt(squares[2 * col] + squares[2 * col + 1])};
}
