#include "reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "formats.h"
#include "slots/config.h"

static double input(const host_case *host, tw_role role, size_t batch, size_t row, size_t col) {
  return host_case_get(host, role, host->arrays[role].bytes, batch, row, col);
}

static tw_role scales_of(tw_role operand) {
  return operand == TW_ROLE_A ? TW_ROLE_A_SCALES : TW_ROLE_B_SCALES;
}

static bool is_quantised(const host_case *host, tw_role operand) {
  return format_is_packed(host->arrays[operand].dtype) || host->arrays[scales_of(operand)].dtype ||
         host->arrays[scales_of(operand) + 1].dtype;
}

// A's rows or B's columns, one after the other.
static double *dequantise(const host_case *host, tw_role role, size_t batch, size_t k) {
  const tw_problem *problem = &host->spec.problem;
  const bool lhs = role == TW_ROLE_A;
  const tw_role scales = scales_of(role);
  const size_t count = lhs ? problem->m : problem->n;
  double *values = test_allocate(count * k * sizeof *values);
  for (size_t nth = 0; nth < count; nth++) {
    for (size_t step = 0; step < k; step++) {
      const size_t row = lhs ? nth : step;
      const size_t col = lhs ? step : nth;
      const double zero_point = host_case_scaling(host, scales + 1, batch, row, col, 0);
      values[nth * k + step] = (input(host, role, batch, row, col) - zero_point) *
                               host_case_scaling(host, scales, batch, row, col, 1);
    }
  }
  return values;
}

typedef struct accuracy {
  double addition;     // the relative error of one; 0 for integer sums
  double product;      // the same, where operands are narrowed first
  double exact_below;  // sums of small integers are exact up to this magnitude
} accuracy;

static double ulp_if_16_bit(tw_dtype dtype) {
  if (dtype == TW_BF16) return 0x1p-7;
  return dtype == TW_F16 ? 0x1p-10 : 0;
}

static accuracy accuracy_of(const host_case *host) {
  const tw_problem *problem = &host->spec.problem;
  const tw_dtype a = host->arrays[TW_ROLE_A].dtype;
  const tw_dtype b = host->arrays[TW_ROLE_B].dtype;
  const bool quantised = is_quantised(host, TW_ROLE_A) || is_quantised(host, TW_ROLE_B);
  if (a == TW_I8 && b == TW_I8 && !quantised) return (accuracy){0};
  accuracy result = {a == TW_F64 || b == TW_F64 ? 0x1p-52 : 0x1p-24, 0,
                     quantised ? 0x1p22 : 0x1p24};
  if (quantised) result.product = fmax(ulp_if_16_bit(a), ulp_if_16_bit(b));
  if (format_is_fp8(a) && format_is_fp8(b)) result.product = 0x1p-10;
  static const double BY_PRECISION[] = {0, 0x1p-9, 0x1p-20, 0x1p-9, 0x1p-6, 0x1p-6};
  const bool is_tf32 = problem->precision <= TW_PRECISION_TF32X3;
  if (is_tf32 ? a == TW_F32 && b == TW_F32 : a == TW_F32 || b == TW_F32)
    result.product = fmax(result.product, BY_PRECISION[problem->precision]);
  tw_pins pins;
  (void)tw_config_parse(problem->config, &pins, NULL);
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    const tw_dtype stage = pins.value.operands[side].stage_dtype;
    if (stage != (side == TW_LHS ? a : b))
      result.product = fmax(result.product, ulp_if_16_bit(stage));
  }
  return result;
}

static reference_value dot(const host_case *host, accuracy errors, const double *row,
                           const double *col, size_t k) {
  double sum = 0;
  double magnitude = 0;
  for (size_t step = 0; step < k; step++) {
    sum += row[step] * col[step];
    magnitude += fabs(row[step] * col[step]);
  }
  const bool is_exact = magnitude < errors.exact_below || k == 1;
  if (host->spec.data == DATA_INTEGERS && is_exact) return (reference_value){sum, 0};
  // Rounding errors add up like a random walk; those of truncation follow the sum.
  const double walk = sqrt((double)k);
  return (reference_value){sum, errors.addition * 4 * (walk + 2) * magnitude +
                                    errors.product * (magnitude / fmax(1, walk / 8) + fabs(sum))};
}

double reference_activate(tw_activation activation, double x) {
  if (activation == TW_RELU) return x < 0 ? 0 : x;
  if (activation == TW_GELU) return 0.5 * x * (1 + erf(x / sqrt(2)));
  if (activation == TW_GELU_TANH)
    return 0.5 * x * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * pow(x, 3))));
  return activation == TW_SILU ? x / (1 + exp(-x)) : x;
}

static bool has_few_bits(double value) { return fabs(value) < 0x1p20 && fmod(value, 0.0625) == 0; }

static reference_value finish(const host_case *host, accuracy errors, reference_value sum,
                              size_t batch, size_t row, size_t col) {
  const tw_problem *problem = &host->spec.problem;
  const double alpha = problem->k > 0 ? problem->alpha : 0;
  double terms[3] = {alpha * sum.value};
  if (problem->beta != 0) terms[1] = problem->beta * input(host, TW_ROLE_C, batch, row, col);
  if (problem->bias_axis != TW_BIAS_NONE) {
    terms[2] =
        input(host, TW_ROLE_BIAS, batch, 0, problem->bias_axis == TW_BIAS_PER_ROW ? row : col);
  }
  const double size = fabs(terms[0]) + fabs(terms[1]) + fabs(terms[2]);
  const double ulp = errors.addition ? errors.addition : 0x1p-24;
  const bool in_integers = !errors.addition && host->arrays[host->output].dtype == TW_I32;
  const bool bare = alpha == 1 && terms[1] == 0 && terms[2] == 0 && errors.addition;
  const bool exact = in_integers || bare ||
                     (has_few_bits(size) && has_few_bits(terms[0]) && has_few_bits(terms[1]) &&
                      has_few_bits(alpha) && has_few_bits(problem->beta));
  reference_value result = {reference_activate(problem->activation, terms[0] + terms[1] + terms[2]),
                            fabs(alpha) * sum.tolerance + (exact ? 0 : 8 * ulp * size)};
  if (problem->activation > TW_RELU) result.tolerance = 1.2 * result.tolerance + 64 * ulp * size;
  if (!isfinite(size)) result.tolerance = 0;
  if (host->spec.epilogue) {
    const double value = host->spec.epilogue(result.value, row, col);
    const double moved = host->spec.epilogue(result.value + result.tolerance, row, col);
    result = (reference_value){
        value, 2 * fabs(moved - value) + (has_few_bits(value) ? 0 : 8 * ulp * fabs(value))};
  }
  return result;
}

reference_value *reference_result(const host_case *host, size_t batch) {
  const tw_problem *problem = &host->spec.problem;
  const size_t k = problem->alpha != 0 ? problem->k : 0;
  const accuracy errors = accuracy_of(host);
  double *rows = dequantise(host, TW_ROLE_A, batch, k);
  double *cols = dequantise(host, TW_ROLE_B, batch, k);
  reference_value *result = test_allocate(problem->m * problem->n * sizeof *result);
  for (size_t row = 0; row < problem->m; row++) {
    for (size_t col = 0; col < problem->n; col++) {
      const reference_value sum = dot(host, errors, rows + row * k, cols + col * k, k);
      result[row * problem->n + col] = finish(host, errors, sum, batch, row, col);
    }
  }
  free(rows);
  free(cols);
  return result;
}

static tw_status verify_matrix(const host_case *host, const uint8_t *output, size_t batch,
                               tw_error *error) {
  const case_array *array = &host->arrays[host->output];
  reference_value *expected = reference_result(host, batch);
  size_t wrong = 0;
  size_t first = 0;
  size_t last = 0;
  for (size_t at = 0; at < array->rows * array->cols; at++) {
    const reference_value right = expected[at];
    const double got =
        host_case_get(host, host->output, output, batch, at / array->cols, at % array->cols);
    if (isnan(got) && isnan(right.value)) continue;
    if (got >= format_round(array->dtype, right.value - right.tolerance) &&
        got <= format_round(array->dtype, right.value + right.tolerance))
      continue;
    if (wrong++ == 0) first = at;
    last = at;
  }
  if (wrong) {
    const size_t row = first / array->cols;
    const size_t col = first % array->cols;
    tw_describe(error, TW_WRONG_RESULT,
                "(%zu, %zu) of matrix %zu is %.9g, not %.9g within %.2g; %zu of %zu are wrong, up "
                "to (%zu, %zu)",
                row, col, batch, host_case_get(host, host->output, output, batch, row, col),
                format_round(array->dtype, expected[first].value), expected[first].tolerance, wrong,
                array->rows * array->cols, last / array->cols, last % array->cols);
  }
  free(expected);
  return wrong ? TW_WRONG_RESULT : TW_OK;
}

tw_status reference_verify_guards(const host_case *host, const uint8_t *output, tw_error *error) {
  const case_array *array = &host->arrays[host->output];
  const bool row_major = array->layout == TW_ROW_MAJOR;
  const size_t length = format_bytes(array->dtype, row_major ? array->cols : array->rows);
  uint8_t *allowed = memcpy(test_allocate(array->size), array->bytes, array->size);
  for (size_t batch = 0; length && batch < host->batch[0] * host->batch[1]; batch++) {
    for (size_t slice = 0; slice < (row_major ? array->rows : array->cols); slice++) {
      const size_t start = host_case_slice(host, host->output, batch, slice);
      memcpy(allowed + start, output + start, length);
    }
  }
  size_t at = 0;
  while (at < array->size && allowed[at] == output[at]) at++;
  free(allowed);
  if (at == array->size) return TW_OK;
  return TW_FAIL(error, TW_WRONG_RESULT,
                 "the guard at byte %zu was overwritten; the output starts at %zu, with slices of "
                 "%zu bytes, %zu apart",
                 at, array->start, length, array->pitch);
}

tw_status reference_verify(const host_case *host, const uint8_t *output, tw_error *error) {
  for (size_t batch = 0; batch < host->batch[0] * host->batch[1]; batch++) {
    TW_TRY(verify_matrix(host, output, batch, error));
  }
  return reference_verify_guards(host, output, error);
}
