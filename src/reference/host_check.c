// Checks a result in patches of some rows by some columns, which share the decoding of operands.
#include "reference/host_check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/random.h"
#include "problem/codec.h"
#include "problem/workload.h"
#include "reference/products.h"
#include "slots/config.h"

enum { SAMPLE_SIDE = 8, MAX_SIDE = 128, DEPTH = 16, STRIP = 8 };

// Any wrong sum of whole numbers is off by more.
static const double WHOLE_SUM_TOLERANCE = 0.25;

typedef struct patch {
  size_t batch;
  size_t counts[2];               // by tw_side: rows, columns
  uint32_t indices[2][MAX_SIDE];  // they need not be neighbours
} patch;

// Too large for a thread's stack.
typedef struct patch_sums {
  double sums[MAX_SIDE][MAX_SIDE];
  double squares[MAX_SIDE][MAX_SIDE];  // of the products
  double operands[2][DEPTH][MAX_SIDE];
} patch_sums;

typedef struct checker {
  const tw_host_data *data;
  const tw_problem *problem;
  const void *result;
  patch_sums *scratch;
  double sum_roundoff;      // of one addition
  double product_roundoff;  // of one product, where operands are narrowed
  bool integer_sums, integer_epilogue;
  bool whole_scalars;
  double lowest, highest;  // of the output's type
  double squared_error, squared_norm;
  tw_status status;
  tw_error *error;
} checker;

// One of a role's matrices.
typedef struct view {
  tw_dtype dtype;
  const uint8_t *start;
  size_t slice_bytes;
} view;

static view view_of(const tw_host_data *data, tw_role role, const void *bytes, size_t batch) {
  const tw_region region = tw_problem_region(&data->problem, role);
  if (!region.dtype) return (view){0};
  const size_t unit = tw_dtype_unit_bytes(region.dtype);
  const size_t start =
      tw_region_slice(&region, tw_matrix_of_product(data, role, batch) * region.extents[1]);
  return (view){region.dtype, (const uint8_t *)bytes + start * unit, region.strides[1] * unit};
}

static view input_of(const checker *check, tw_role role, size_t batch) {
  return view_of(check->data, role, check->data->bytes[role], batch);
}

static double element(const view *matrix, tw_layout layout, size_t row, size_t col) {
  const size_t slice = layout == TW_ROW_MAJOR ? row : col;
  return tw_decode(matrix->dtype, matrix->start + slice * matrix->slice_bytes, row + col - slice);
}

static void decode_operand(const checker *check, tw_side side, const patch *where, size_t first_k,
                           size_t depth, double values[DEPTH][MAX_SIDE]) {
  const bool lhs = side == TW_LHS;
  const tw_layout layout = lhs ? check->problem->a.layout : check->problem->b.layout;
  const tw_scaling *scaling = lhs ? &check->problem->a_scaling : &check->problem->b_scaling;
  const view stored = input_of(check, lhs ? TW_ROLE_A : TW_ROLE_B, where->batch);
  const view scales = input_of(check, lhs ? TW_ROLE_A_SCALES : TW_ROLE_B_SCALES, where->batch);
  const view zeros =
      input_of(check, lhs ? TW_ROLE_A_ZERO_POINTS : TW_ROLE_B_ZERO_POINTS, where->batch);
  for (size_t step = 0; step < depth; step++) {
    for (size_t nth = 0; nth < where->counts[side]; nth++) {
      const size_t row = lhs ? where->indices[side][nth] : first_k + step;
      const size_t col = lhs ? first_k + step : where->indices[side][nth];
      double value = element(&stored, layout, row, col);
      if (zeros.dtype || scales.dtype) {
        const size_t block_row = scaling->block_rows ? row / scaling->block_rows : 0;
        const size_t block_col = scaling->block_cols ? col / scaling->block_cols : 0;
        if (zeros.dtype) value -= element(&zeros, layout, block_row, block_col);
        if (scales.dtype) value *= element(&scales, layout, block_row, block_col);
      }
      values[step][nth] = value;
    }
  }
}

static double narrowing_to(tw_dtype dtype) {
  if (dtype == TW_F16) return 0x1p-10;
  return dtype == TW_BF16 ? 0x1p-7 : 0;
}

// Small integers are exact in every stage, except for ggml's in one of 8 bits.
static double whole_product_roundoff(const tw_signature *signature, const tw_pins *pins) {
  double roundoff = 0;
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    if (tw_dtype_info_of(signature->operands[side].dtype)->kind != TW_KIND_BLOCK) continue;
    const tw_dtype stage = pins->value.operands[side].stage_dtype;
    roundoff += stage == TW_E4M3 ? 0x1p-4 : stage == TW_E5M2 ? 0x1p-3 : 0;
  }
  return roundoff;
}

static double product_roundoff(const tw_signature *signature, const tw_pins *pins) {
  double roundoff = 0;
  bool both_fp8 = true;
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    const tw_operand_class *operand = &signature->operands[side];
    const tw_dtype other = signature->operands[1 - side].dtype;
    const tw_dtype stage = pins->value.operands[side].stage_dtype;
    const bool quantised =
        tw_dtype_is_packed(operand->dtype) || operand->scale_dtype || operand->zero_point_dtype;
    if (quantised)
      roundoff = fmax(roundoff, fmax(narrowing_to(other), narrowing_to(operand->dtype)));
    if (quantised || stage != operand->dtype) roundoff = fmax(roundoff, narrowing_to(stage));
    both_fp8 &= operand->dtype == TW_E4M3 || operand->dtype == TW_E5M2;
  }
  // Tensor cores sum fp8 in about 13 bits, over a run of some 2^7 products.
  if (both_fp8 || signature->precision == TW_PRECISION_TF32) return fmax(roundoff, 0x1p-10);
  return fmax(roundoff, signature->precision == TW_PRECISION_TF32X3 ? 0x1p-20 : 0);
}

// The worst case would pass anything at a large k. This bound is for random data, whose partial
// sums stay near `norm`, that of the products. It allows for adders that truncate.
static double sum_tolerance(const checker *check, double sum, double norm) {
  const double reach = 3 * norm + fabs(sum);
  if (check->integer_sums) return 0;
  const double additions = 16 + (double)check->problem->k / 2;
  double of_adding = reach * additions * check->sum_roundoff;
  // Whole sums should be exact, but some matrix units are a few last bits off.
  if (check->data->fill == TW_FILL_SMALL_INTEGERS && reach < 0x1p22) {
    of_adding = TW_MIN(of_adding, WHOLE_SUM_TOLERANCE);
  }
  return of_adding + 2 * reach * check->product_roundoff;
}

static double activate(tw_activation activation, double x) {
  switch (activation) {
    case TW_RELU:
      return fmax(x, 0);
    case TW_GELU:
      return x / 2 * erfc(-x * M_SQRT1_2);
    case TW_GELU_TANH:
      return x / 2 * (1 + tanh(sqrt(M_2_PI) * (x + 0.044715 * x * x * x)));
    case TW_SILU:
      return x / (1 + exp(-x));
    default:
      return x;
  }
}

// What one matrix of the batch has besides its sums.
typedef struct output_views {
  tw_product product;
  view c, bias, d;
} output_views;

static void check_element(checker *check, const output_views *views, size_t row, size_t col,
                          double sum, double norm) {
  const tw_problem *problem = check->problem;
  const view *bias = &views->bias;
  const tw_dtype dtype = views->d.dtype;
  const double alpha = views->product.alpha;
  const double beta = views->product.beta;
  const double product = alpha * sum;
  const double old = beta != 0 ? beta * element(&views->c, problem->c.layout, row, col) : 0;
  const size_t bias_index = problem->bias_axis == TW_BIAS_PER_ROW ? row : col;
  const double added = bias->dtype ? tw_decode(bias->dtype, bias->start, bias_index) : 0;
  const double size = fabs(product) + fabs(old) + fabs(added);
  const bool whole =
      check->data->fill == TW_FILL_SMALL_INTEGERS && size < 0x1p24 && check->whole_scalars;
  double tolerance = fabs(alpha) * sum_tolerance(check, sum, norm);
  if (!whole && !check->integer_epilogue) tolerance += 8 * check->sum_roundoff * size;
  // No activation is steeper than 1.2, and OpenCL allows erf 16 ulp.
  if (problem->activation > TW_RELU) tolerance = 1.2 * tolerance + 64 * check->sum_roundoff * size;

  const double right = activate(problem->activation, product + old + added);
  const double got = element(&views->d, problem->d.layout, row, col);
  const bool is_right =
      fabs(got - right) <= tolerance || (got >= tw_round_to(dtype, right - tolerance) &&
                                         got <= tw_round_to(dtype, right + tolerance));
  if (!is_right && check->status == TW_OK) {
    check->status =
        TW_FAIL(check->error, TW_WRONG_RESULT,
                "row %zu, column %zu of matrix %zu is %.9g, but should be %.9g within %.2g", row,
                col, views->product.nth, got, tw_round_to(dtype, right), tolerance);
  }
  // Saturating or overflowing by right is no error.
  if (is_right && (right < check->lowest || right > check->highest || isinf(got))) return;
  check->squared_error += (got - right) * (got - right);
  check->squared_norm += right * right;
}

// A fixed width lets the compiler keep the sums in vector registers.
static void add_strip(patch_sums *scratch, size_t row, size_t col, size_t depth) {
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

static void sum_patch(const checker *check, const patch *where) {
  patch_sums *scratch = check->scratch;
  const size_t rows = where->counts[TW_LHS];
  const size_t cols = tw_round_up(where->counts[TW_RHS], STRIP);
  for (size_t row = 0; row < rows; row++) {
    memset(scratch->sums[row], 0, cols * sizeof(double));
    memset(scratch->squares[row], 0, cols * sizeof(double));
  }
  const size_t k = check->problem->alpha != 0 ? check->problem->k : 0;
  for (size_t first_k = 0; first_k < k; first_k += DEPTH) {
    const size_t depth = TW_MIN(DEPTH, k - first_k);
    decode_operand(check, TW_LHS, where, first_k, depth, scratch->operands[TW_LHS]);
    decode_operand(check, TW_RHS, where, first_k, depth, scratch->operands[TW_RHS]);
    for (size_t row = 0; row < rows; row++) {
      for (size_t col = 0; col < cols; col += STRIP) add_strip(scratch, row, col, depth);
    }
  }
}

static void check_patch(checker *check, const patch *where) {
  sum_patch(check, where);
  const size_t batch = where->batch;
  const output_views views = {tw_product_at(check->data, batch), input_of(check, TW_ROLE_C, batch),
                              input_of(check, TW_ROLE_BIAS, batch),
                              view_of(check->data, TW_ROLE_D, check->result, batch)};
  for (size_t row = 0; row < where->counts[TW_LHS]; row++) {
    for (size_t col = 0; col < where->counts[TW_RHS]; col++) {
      check_element(check, &views, where->indices[TW_LHS][row], where->indices[TW_RHS][col],
                    check->scratch->sums[row][col], sqrt(check->scratch->squares[row][col]));
    }
  }
}

// The row counts from the product's first.
static patch patch_at(const tw_problem *problem, const tw_product *product, size_t row, size_t col,
                      size_t side) {
  patch where = {
      product->nth, {TW_MIN(side, product->rows - row), TW_MIN(side, problem->n - col)}, {{0}}};
  for (size_t nth = 0; nth < side; nth++) {
    where.indices[TW_LHS][nth] = product->first_row + row + nth;
    where.indices[TW_RHS][nth] = col + nth;
  }
  return where;
}

static void check_all(checker *check, size_t batches) {
  for (size_t batch = 0; batch < batches; batch++) {
    const tw_product product = tw_product_at(check->data, batch);
    for (size_t row = 0; row < product.rows; row += MAX_SIDE) {
      for (size_t col = 0; col < check->problem->n; col += MAX_SIDE) {
        const patch where = patch_at(check->problem, &product, row, col, MAX_SIDE);
        check_patch(check, &where);
      }
    }
  }
}

// The first two patches lie in the last matrix and the first, and take in their edges.
static void check_samples(checker *check, size_t batches, size_t samples) {
  uint64_t random = samples;
  for (size_t count = 0, done = 0; done < samples; count++) {
    const size_t batch = count < 2 ? (1 - count) * (batches - 1) : tw_random(&random) % batches;
    const tw_product product = tw_product_at(check->data, batch);
    const size_t firsts[2] = {product.first_row, 0};
    const size_t extents[2] = {product.rows, check->problem->n};
    patch where = patch_at(check->problem, &product, 0, 0, SAMPLE_SIDE);
    for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
      if (extents[side] <= SAMPLE_SIDE) continue;
      uint32_t *indices = where.indices[side];
      for (size_t nth = count < 2; nth < SAMPLE_SIDE; nth++)
        indices[nth] = firsts[side] + tw_random(&random) % extents[side];
      if (count < 2) indices[SAMPLE_SIDE - 1] = firsts[side] + extents[side] - 1;
    }
    check_patch(check, &where);
    done += where.counts[TW_LHS] * where.counts[TW_RHS];
  }
}

// The first element from `index` on that is NaN, or `count`.
#define FIND_NAN(type, infinity)                                                     \
  while (index < count &&                                                            \
         (type)(((const type *)slice)[index] << 1) <= (type)((type)(infinity) << 1)) \
  index++

// An integer may equal the poison by right, so only four such bytes in a row are suspect.
static size_t find_suspect(tw_dtype dtype, const uint8_t *slice, size_t index, size_t count) {
  if (dtype == TW_F64) FIND_NAN(uint64_t, 0x7FF0000000000000);
  if (dtype == TW_F32) FIND_NAN(uint32_t, 0x7F800000);
  if (dtype == TW_F16) FIND_NAN(uint16_t, 0x7C00);
  if (dtype == TW_BF16) FIND_NAN(uint16_t, 0x7F80);
  if (dtype == TW_E5M2) FIND_NAN(uint8_t, 0x7C);
  if (dtype == TW_E4M3) FIND_NAN(uint8_t, 0x7E);
  if (tw_dtype_info_of(dtype)->kind == TW_KIND_FLOAT) return index;
  const size_t unit = tw_dtype_unit_bytes(dtype);
  for (size_t at = index * unit, run = 0; at < count * unit; at++) {
    run = slice[at] == tw_poison_byte(dtype) ? run + 1 : 0;
    if (run == 4) return at / unit;
  }
  return count;
}

static void check_suspects(checker *check, size_t batches) {
  const tw_problem *problem = check->problem;
  const bool row_major = problem->d.layout == TW_ROW_MAJOR;
  for (size_t batch = 0; batch < batches; batch++) {
    const view d = view_of(check->data, TW_ROLE_D, check->result, batch);
    const tw_product product = tw_product_at(check->data, batch);
    const size_t firsts[2] = {product.first_row, 0};
    const size_t ends[2] = {product.first_row + product.rows, problem->n};
    const size_t count = ends[row_major];
    for (size_t slice = firsts[!row_major]; slice < ends[!row_major]; slice++) {
      const uint8_t *bytes = d.start + slice * d.slice_bytes;
      for (size_t at = firsts[row_major]; (at = find_suspect(d.dtype, bytes, at, count)) < count;
           at++) {
        const patch where = {batch, {1, 1}, {{row_major ? slice : at}, {row_major ? at : slice}}};
        check_patch(check, &where);
        if (check->status != TW_OK) return;
      }
    }
  }
}

// The caller frees `check->scratch`.
static tw_status open_checker(const tw_host_data *data, checker *check, tw_error *error) {
  const tw_problem *problem = &data->problem;
  const tw_signature signature = tw_workload_of(problem).signature;
  const tw_dtype sum_dtype = tw_sum_dtype(&signature);
  tw_pins pins;
  (void)tw_config_parse(problem->config, &pins, NULL);
  // Zero points may be fractions, and a pinned stage may be a narrow float.
  const tw_operand_config *pinned = pins.given.operands;
  const bool may_round =
      signature.has_exact_bytes &&
      (tw_is_scaled(&signature.operands[TW_LHS]) || tw_is_scaled(&signature.operands[TW_RHS]) ||
       pinned[TW_LHS].stage_dtype || pinned[TW_RHS].stage_dtype);
  *check = (checker){
      .data = data,
      .problem = problem,
      .scratch = malloc(sizeof *check->scratch),
      .error = error,
      .sum_roundoff = sum_dtype == TW_F64 ? 0x1p-52 : 0x1p-24,
      .product_roundoff = data->fill == TW_FILL_SMALL_INTEGERS
                              ? whole_product_roundoff(&signature, &pins)
                              : product_roundoff(&signature, &pins),
      .integer_sums = sum_dtype == TW_I32 && !may_round,
      .integer_epilogue = tw_has_integer_epilogue(&signature) && !may_round,
      .whole_scalars =
          problem->alpha == floor(problem->alpha) && problem->beta == floor(problem->beta),
  };
  if (!check->scratch) return TW_NO_MEMORY(error);
  memset(check->scratch->operands, 0, sizeof check->scratch->operands);  // strips overhang them
  tw_dtype_range(problem->d.dtype, &check->lowest, &check->highest);
  return TW_OK;
}

tw_status tw_host_data_check(const tw_host_data *data, const void *result, size_t samples,
                             double *relative_error, tw_error *error) {
  checker check;
  TW_TRY(open_checker(data, &check, error));
  check.result = result;
  const size_t batches = data->problem.batch[0] * data->problem.batch[1];
  const size_t elements =
      data->problem.m * data->problem.n * (data->problem.groups && batches ? 1 : batches);
  if (elements > samples) {
    check_suspects(&check, batches);
    check_samples(&check, batches, samples);
  } else if (elements > 0) {
    check_all(&check, batches);
  }
  if (relative_error) {
    *relative_error = check.squared_error == 0 ? 0 : sqrt(check.squared_error / check.squared_norm);
  }
  free(check.scratch);
  return check.status;
}

tw_status tw_host_data_check_gaps(const tw_host_data *data, void *result, tw_error *error) {
  const tw_region region = tw_problem_region(&data->problem, TW_ROLE_D);
  const size_t unit = tw_dtype_unit_bytes(region.dtype);
  const uint8_t *before = data->bytes[data->result_role];
  uint8_t *after = result;
  const size_t slices = region.extents[1] * region.extents[2] * region.extents[3];
  for (size_t nth = 0; nth < slices && region.extents[0]; nth++) {
    const size_t start = tw_region_slice(&region, nth) * unit;
    memcpy(after + start, before + start, region.extents[0] * unit);
  }
  if (memcmp(after, before, data->sizes[data->result_role]) == 0) return TW_OK;
  size_t at = 0;
  while (after[at] == before[at]) at++;
  return TW_FAIL(error, TW_WRONG_RESULT, "byte %zu is written, which is no part of the output", at);
}

tw_status tw_host_data_fit_alpha(tw_host_data *data, tw_error *error) {
  checker check;
  TW_TRY(open_checker(data, &check, error));
  const tw_product first = {.rows = data->problem.m};
  const patch corner = patch_at(&data->problem, &first, 0, 0, SAMPLE_SIDE);
  sum_patch(&check, &corner);
  for (size_t row = 0; row < corner.counts[TW_LHS]; row++) {
    for (size_t col = 0; col < corner.counts[TW_RHS]; col++) {
      const double sum = check.scratch->sums[row][col];
      while (fabs(data->problem.alpha * sum) > check.highest * 0.75) data->problem.alpha /= 2;
    }
  }
  free(check.scratch);
  return TW_OK;
}
