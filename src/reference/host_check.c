#include "reference/host_check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/random.h"
#include "problem/codec.h"
#include "problem/workload.h"
#include "reference/patch_sums.h"
#include "slots/config.h"

enum { SAMPLE_SIDE = 8 };

// Any wrong sum of whole numbers is off by more.
static const double WHOLE_SUM_TOLERANCE = 0.25;

typedef struct checker {
  const tw_host_data *data;
  const tw_problem *problem;
  const void *result;
  tw_patch_sums *scratch;
  double sum_roundoff;      // of one addition
  double product_roundoff;  // of one product, where operands are narrowed
  bool integer_sums, integer_epilogue;
  bool whole_scalars;
  double lowest, highest;  // of the output's type
  double squared_error, squared_norm;
  tw_status status;
  tw_error *error;
} checker;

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
    roundoff =
        fmax(roundoff, operand->rounds_to == TW_I8 ? 0x1p-7 : narrowing_to(operand->rounds_to));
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
  const double additions =
      16 + (double)check->problem->k * tw_dtype_parts(check->problem->d.dtype) / 2;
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
  tw_host_view c, bias, d;
} output_views;

// One part of an element: what it should be, and how far from that it may lie.
typedef struct expected_part {
  size_t row, col;
  double right, tolerance;
} expected_part;

static void judge(checker *check, const output_views *views, expected_part part, double got) {
  const tw_dtype dtype = tw_part_dtype(views->d.dtype);
  const double right = part.right;
  const bool is_right =
      fabs(got - right) <= part.tolerance || (got >= tw_round_to(dtype, right - part.tolerance) &&
                                              got <= tw_round_to(dtype, right + part.tolerance));
  if (!is_right && check->status == TW_OK) {
    check->status = TW_FAIL(
        check->error, TW_WRONG_RESULT,
        "row %zu, column %zu of matrix %zu %s %.9g, but should be %.9g within %.2g", part.row,
        part.col, views->product.nth, dtype == views->d.dtype ? "is" : "has a part", got,
        tw_round_to(dtype, right), part.tolerance);
  }
  // Saturating or overflowing by right is no error.
  if (is_right && (right < check->lowest || right > check->highest || isinf(got))) return;
  check->squared_error += (got - right) * (got - right);
  check->squared_norm += right * right;
}

// No less than its modulus.
static double size_of(tw_number number) { return fabs(number.real) + fabs(number.imaginary); }

static tw_number times(tw_number left, tw_number right) {
  if (left.imaginary == 0 && right.imaginary == 0) return (tw_number){left.real * right.real, 0};
  return (tw_number){left.real * right.real - left.imaginary * right.imaginary,
                     left.real * right.imaginary + left.imaginary * right.real};
}

static void check_element(checker *check, const output_views *views, size_t row, size_t col,
                          tw_patch_sum sum) {
  const tw_problem *problem = check->problem;
  const tw_host_view *bias = &views->bias;
  const tw_number alpha = views->product.alpha;
  const tw_number beta = views->product.beta;
  const tw_number product = times(alpha, sum.value);
  const tw_number zero = {0, 0};
  const tw_number old =
      size_of(beta) != 0 ? times(beta, tw_view_at(&views->c, problem->c.layout, row, col)) : zero;
  const size_t bias_index = problem->bias_axis == TW_BIAS_PER_ROW ? row : col;
  const tw_number added = bias->dtype ? tw_number_at(bias->dtype, bias->start, bias_index) : zero;
  const double size = size_of(product) + size_of(old) + size_of(added);
  const bool whole =
      check->data->fill == TW_FILL_SMALL_INTEGERS && size < 0x1p24 && check->whole_scalars;
  double tolerance = size_of(alpha) * sum_tolerance(check, size_of(sum.value), sum.norm);
  if (!whole && !check->integer_epilogue) tolerance += 8 * check->sum_roundoff * size;
  // No activation is steeper than 1.2, and OpenCL allows erf 16 ulp.
  if (problem->activation > TW_RELU) tolerance = 1.2 * tolerance + 64 * check->sum_roundoff * size;

  const tw_number got = tw_view_at(&views->d, problem->d.layout, row, col);
  expected_part part = {
      row, col, activate(problem->activation, product.real + old.real + added.real), tolerance};
  judge(check, views, part, got.real);
  if (!tw_dtype_is_complex(views->d.dtype)) return;
  part.right = product.imaginary + old.imaginary + added.imaginary;
  judge(check, views, part, got.imaginary);
}

static tw_host_view input_of(const checker *check, tw_role role, size_t batch) {
  return tw_host_view_of(check->data, role, check->data->bytes[role], batch);
}

static void check_patch(checker *check, const tw_patch *where) {
  tw_sum_patch(check->data, where, check->scratch);
  const size_t batch = where->batch;
  const output_views views = {tw_product_at(check->data, batch), input_of(check, TW_ROLE_C, batch),
                              input_of(check, TW_ROLE_BIAS, batch),
                              tw_host_view_of(check->data, TW_ROLE_D, check->result, batch)};
  for (size_t row = 0; row < where->counts[TW_LHS]; row++) {
    for (size_t col = 0; col < where->counts[TW_RHS]; col++) {
      check_element(check, &views, where->indices[TW_LHS][row], where->indices[TW_RHS][col],
                    tw_patch_sum_at(check->data, check->scratch, row, col));
    }
  }
}

// The row counts from the product's first.
static tw_patch patch_at(const tw_problem *problem, const tw_product *product, size_t row,
                         size_t col, size_t side) {
  tw_patch where = {
      product->nth, {TW_MIN(side, product->rows - row), TW_MIN(side, problem->n - col)}, {{0}}};
  for (size_t nth = 0; nth < side; nth++) {
    where.indices[TW_LHS][nth] = product->first_row + row + nth;
    where.indices[TW_RHS][nth] = col + nth;
  }
  return where;
}

static void check_all(checker *check, size_t batches) {
  const size_t side = TW_PATCH_SIDE / tw_dtype_parts(check->problem->d.dtype);
  for (size_t batch = 0; batch < batches; batch++) {
    const tw_product product = tw_product_at(check->data, batch);
    for (size_t row = 0; row < product.rows; row += side) {
      for (size_t col = 0; col < check->problem->n; col += side) {
        const tw_patch where = patch_at(check->problem, &product, row, col, side);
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
    tw_patch where = patch_at(check->problem, &product, 0, 0, SAMPLE_SIDE);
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
    const tw_host_view d = tw_host_view_of(check->data, TW_ROLE_D, check->result, batch);
    const tw_product product = tw_product_at(check->data, batch);
    const size_t firsts[2] = {product.first_row, 0};
    const size_t ends[2] = {product.first_row + product.rows, problem->n};
    const size_t parts = tw_dtype_parts(d.dtype);
    const size_t count = ends[row_major] * parts;
    for (size_t slice = firsts[!row_major]; slice < ends[!row_major]; slice++) {
      const uint8_t *bytes = d.start + slice * d.slice_bytes;
      for (size_t part = firsts[row_major] * parts;
           (part = find_suspect(tw_part_dtype(d.dtype), bytes, part, count)) < count; part++) {
        const size_t at = part / parts;
        const tw_patch where = {
            batch, {1, 1}, {{row_major ? slice : at}, {row_major ? at : slice}}};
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
      .whole_scalars = problem->alpha == floor(problem->alpha) &&
                       problem->beta == floor(problem->beta) &&
                       problem->alpha_imaginary == floor(problem->alpha_imaginary) &&
                       problem->beta_imaginary == floor(problem->beta_imaginary),
  };
  if (!check->scratch) return TW_NO_MEMORY(error);
  memset(check->scratch->operands, 0, sizeof check->scratch->operands);  // strips overhang them
  tw_dtype_range(tw_part_dtype(problem->d.dtype), &check->lowest, &check->highest);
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
  const tw_patch corner = patch_at(&data->problem, &first, 0, 0, SAMPLE_SIDE);
  tw_sum_patch(data, &corner, check.scratch);
  for (size_t row = 0; row < corner.counts[TW_LHS]; row++) {
    for (size_t col = 0; col < corner.counts[TW_RHS]; col++) {
      const double sum = tw_patch_sum_at(data, check.scratch, row, col).value.real;
      while (fabs(data->problem.alpha * sum) > check.highest * 0.75) data->problem.alpha /= 2;
    }
  }
  free(check.scratch);
  return TW_OK;
}
