#include "finish.h"

#include "formats.h"
#include "reference.h"

// Adds a term that lies between `low` and `high`.
static void add_term(terms *sum, wide low, wide high) {
  if (!isfinite(low)) {
    add_special_term(sum, low);
    return;
  }
  sum->low += low;
  sum->high += high;
  sum->positive += fmaxl(high, 0);
  sum->negative += fmaxl(-low, 0);
}

static void allow_terms(outcomes *allowed, const bound *limits, terms sum, wide first, wide last) {
  add_term(&sum, isnan(first) || first < last ? first : last, fmaxl(first, last));
  if (limits->arithmetic == TW_I32) {
    allow_sum(allowed, &sum, INFINITY);
    return;
  }
  const wide relative = limits->arithmetic == TW_F64 ? 0x1p-50 : 0x1p-21;
  const wide magnitude = sum.positive + sum.negative;
  const wide error = magnitude > 0 ? relative * magnitude + limits->underflow : 0;
  sum.low -= error;
  sum.high += error;
  sum.positive *= 1 + relative;
  sum.negative *= 1 + relative;
  allow_sum(allowed, &sum, format_range_of(limits->arithmetic).largest);
}

static wide in_arithmetic(const bound *limits, double value) {
  return format_round(limits->arithmetic, value);
}

// alpha * sum + beta * C + bias.
static outcomes add_up(const host_case *host, const bound *limits, const outcomes *sum,
                       result_place at) {
  const tw_problem *problem = &host->spec.problem;
  terms added = {0};
  if (problem->beta != 0) {
    const double c =
        host_case_get(host, TW_ROLE_C, host->arrays[TW_ROLE_C].bytes, at.batch, at.row, at.col);
    const wide term = in_arithmetic(limits, problem->beta) * in_arithmetic(limits, c);
    add_term(&added, term, term);
  }
  if (problem->bias_axis != TW_BIAS_NONE) {
    const size_t index = problem->bias_axis == TW_BIAS_PER_ROW ? at.row : at.col;
    const wide bias = in_arithmetic(
        limits,
        host_case_get(host, TW_ROLE_BIAS, host->arrays[TW_ROLE_BIAS].bytes, at.batch, 0, index));
    add_term(&added, bias, bias);
  }
  const wide alpha = in_arithmetic(limits, problem->alpha);
  outcomes allowed = no_outcomes();
  if (sum->has_range) allow_terms(&allowed, limits, added, alpha * sum->low, alpha * sum->high);
  for (int nth = 0; nth < SPECIALS; nth++) {
    const wide term = alpha * sum->specials[nth];
    if (sum->has[nth]) allow_terms(&allowed, limits, added, term, term);
  }
  if (limits->arithmetic == TW_I32) return allowed;
  // What lies beyond is among the infinities.
  const double largest = format_range_of(limits->arithmetic).largest;
  allowed.low = fmaxl(allowed.low, -largest);
  allowed.high = fminl(allowed.high, largest);
  allowed.has_range &= allowed.low <= allowed.high;
  return allowed;
}

// Half a unit in the output's last place, where the manual allows an activation so much; else 0.
static wide coarse_error(const subject *kernel, tw_dtype output, wide value) {
  const format_range range = format_range_of(output);
  if (!kernel->on_gpu || kernel->epilogue || format_unit_bytes(output) > 2 || range.largest == 0)
    return 0;
  return ldexpl(range.smallest / range.smallest_normal / 2,
                ilogbl(fmaxl(fabsl(value), range.smallest_normal)));
}

static void activate(const subject *kernel, const host_case *host, const bound *limits,
                     outcomes *allowed) {
  const tw_activation activation = host->spec.problem.activation;
  if (activation == TW_ACTIVATION_NONE) return;
  allowed->specials[MINUS_INFINITY] = 0;
  if (activation == TW_RELU) {
    allowed->low = fmaxl(allowed->low, 0);
    allowed->high = fmaxl(allowed->high, 0);
    return;
  }
  allowed->has[NOT_A_NUMBER] |= allowed->has[MINUS_INFINITY];
  const wide steepest = 1.13;  // of any activation's slopes
  const wide size = fmaxl(-allowed->low, allowed->high);
  const wide middle = reference_activate(activation, (double)((allowed->low + allowed->high) / 2));
  const wide fine =
      limits->arithmetic == TW_F64 ? 0x1p-46 * size + limits->underflow : 4e-6 * (size + 0.001);
  const wide error = steepest * (allowed->high - allowed->low) / 2 +
                     fmaxl(fine, coarse_error(kernel, host->arrays[host->output].dtype, middle));
  allowed->low = middle - error;
  allowed->high = middle + error;
}

// The caller's function and the rounding. Neither changes the order of two values.
static double store(const subject *kernel, const host_case *host, const bound *limits, wide exact,
                    result_place at) {
  double value = (double)in_arithmetic(limits, (double)exact);
  if (kernel->epilogue)
    value = (double)in_arithmetic(limits, kernel->epilogue->apply(value, at.row, at.col));
  return format_round(host->arrays[host->output].dtype, value);
}

outcomes finish_sum(const subject *kernel, const host_case *host, const bound *limits,
                    const outcomes *sum, result_place at) {
  outcomes allowed = add_up(host, limits, sum, at);
  activate(kernel, host, limits, &allowed);
  allowed.low = store(kernel, host, limits, allowed.low, at);
  allowed.high = store(kernel, host, limits, allowed.high, at);
  for (int nth = 0; nth < SPECIALS; nth++) {
    if (allowed.has[nth])
      allowed.specials[nth] = store(kernel, host, limits, allowed.specials[nth], at);
  }
  return allowed;
}
