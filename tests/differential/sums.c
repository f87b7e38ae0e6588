#include "sums.h"

#include <float.h>

#include "formats.h"

enum { BYTES_BLOCK = 32 };

// A subnormal has the size of the smallest normal number.
static double size_in(double size, double smallest_normal) {
  return size > 0 && size < smallest_normal ? smallest_normal : size;
}

static factor decode_block_element(const host_case *host, tw_role role, size_t batch, size_t slice,
                                   size_t step) {
  const case_array *array = &host->arrays[role];
  const format_parts parts = format_read_parts(
      array->dtype, array->bytes + host_case_slice(host, role, batch, slice), step);
  const double code = fmax(format_top_code(array->dtype), fabs(parts.code));
  const double size = code * fabs(parts.scale) + fabs(parts.minimum);
  return (factor){parts.code * parts.scale + parts.minimum, size, code,
                  size ? size / code : fabs(parts.scale)};
}

static factor decode_element(const host_case *host, tw_role role, size_t batch, size_t row,
                             size_t col, double smallest_normal) {
  const tw_role scales = role == TW_ROLE_A ? TW_ROLE_A_SCALES : TW_ROLE_B_SCALES;
  const double stored = host_case_get(host, role, host->arrays[role].bytes, batch, row, col);
  const double scale = host_case_scaling(host, scales, batch, row, col, 1);
  const double zero_point = host_case_scaling(host, scales + 1, batch, row, col, 0);
  const double code = size_in(fabs(stored) + fabs(zero_point), smallest_normal);
  return (factor){(stored - zero_point) * scale, code * fabs(scale), code, fabs(scale),
                  host->arrays[scales + 1].dtype != TW_DTYPE_DEFAULT};
}

static void size_as_bytes(factor block[BYTES_BLOCK]) {
  double largest = 0;
  for (size_t nth = 0; nth < BYTES_BLOCK; nth++) largest = fmax(largest, block[nth].size);
  for (size_t nth = 0; nth < BYTES_BLOCK; nth++)
    block[nth] = (factor){block[nth].value, largest, 127, largest / 127};
}

factor *decode_operand(const host_case *host, const bound *limits, tw_role role, size_t batch) {
  const tw_problem *problem = &host->spec.problem;
  const bool lhs = role == TW_ROLE_A;
  const tw_dtype dtype = host->arrays[role].dtype;
  const double rounded_normal = format_range_of(limits->rounded_to[!lhs]).smallest_normal;
  const double normal = fmax(format_range_of(dtype).smallest_normal, rounded_normal);
  const size_t count = lhs ? problem->m : problem->n;
  factor *factors = test_allocate(count * problem->k * sizeof *factors);
  factor *next = factors;
  for (size_t nth = 0; nth < count; nth++) {
    for (size_t step = 0; step < problem->k; step++, next++) {
      *next = format_is_ggml(dtype)
                  ? decode_block_element(host, role, batch, nth, step)
                  : decode_element(host, role, batch, lhs ? nth : step, lhs ? step : nth, normal);
      next->size = size_in(next->size, rounded_normal);
    }
  }
  for (size_t first = 0; limits->in_bytes[role] && first < count * problem->k; first += BYTES_BLOCK)
    size_as_bytes(factors + first);
  return factors;
}

static bool exceeds(const factor *element, tw_dtype rounded_to) {
  const double largest = rounded_to ? format_range_of(rounded_to).largest : FLT_MAX;
  return fmax(element->size, rounded_to ? element->code_size : 0) > largest;
}

// Whether some way of applying the scales, or a narrower type, may overflow.
static bool may_overflow(const bound *limits, const factor *row, const factor *col, size_t k) {
  enum { WAYS = 4 };
  double sums[WAYS] = {0};
  double by_ones[2] = {0};
  for (const factor *a = row, *b = col; a < row + k; a++, b++) {
    if (exceeds(a, limits->rounded_to[0]) || exceeds(b, limits->rounded_to[1])) return true;
    if (a->scale_size * b->scale_size > FLT_MAX) return true;
    if (b->has_zero_point) by_ones[0] += a->code_size;
    if (a->has_zero_point) by_ones[1] += b->code_size;
    for (int way = 0; way < WAYS; way++)
      sums[way] += (way & 1 ? a->size : a->code_size) * (way & 2 ? b->size : b->code_size);
  }
  double most = fmax(by_ones[0], by_ones[1]);
  for (int way = 0; way < WAYS; way++) most = fmax(most, sums[way]);
  return most * (1 + relative_bound(limits, k)) > format_range_of(limits->arithmetic).largest;
}

static double at_least_1(double size) { return size > 1 ? size : 1; }

static double reach_of(const factor *element) {
  return at_least_1(element->code_size) * at_least_1(element->scale_size);
}

static bool is_f32_subnormal(double value) { return value != 0 && fabs(value) < FLT_MIN; }

bool allow_products(const bound *limits, const factor *row, const factor *col, size_t k,
                    outcomes *allowed) {
  *allowed = no_outcomes();
  terms sum = {0};
  wide exact = 0;
  wide sizes = 0;    // S
  wide reaches = 0;  // W
  size_t products = 0;
  bool is_finite = true;
  for (const factor *a = row, *b = col; a < row + k; a++, b++) {
    if (!isfinite(a->value) || !isfinite(b->value)) {
      is_finite = false;
      add_special_term(&sum, a->value * b->value);
      if (is_f32_subnormal(a->value) || is_f32_subnormal(b->value))
        allowed->has[NOT_A_NUMBER] |= limits->drops_subnormals;
    } else if (a->size > 0 && b->size > 0) {
      const wide product = (wide)a->value * b->value;
      exact += product;
      *(product > 0 ? &sum.positive : &sum.negative) += fabsl(product);
      sizes += (wide)a->size * b->size;
      reaches += (wide)reach_of(a) * reach_of(b);
      products++;
    }
  }
  // Past 2^53 an element's value may have been rounded.
  if (limits->integer_sums && (exact < INT32_MIN || exact > INT32_MAX || sizes > 0x1p53))
    return false;
  const wide error = limits->integer_sums
                         ? 0
                         : relative_bound(limits, products) * sizes + limits->underflow * reaches;
  sum.low = exact - error;
  sum.high = exact + error;
  const wide growth = 1 + (wide)relative_bound(limits, products);
  sum.positive *= growth;
  sum.negative *= growth;
  allow_sum(allowed, &sum,
            limits->integer_sums ? INFINITY : format_range_of(limits->arithmetic).largest);
  if (limits->mixes_non_finite && (!is_finite || may_overflow(limits, row, col, k)))
    allowed->has[PLUS_INFINITY] = allowed->has[MINUS_INFINITY] = allowed->has[NOT_A_NUMBER] = true;
  return true;
}
