#include "bound.h"

#include "formats.h"

static bool is_whole(double value) { return isfinite(value) && value == rint(value); }

static bool holds_whole_numbers(const host_case *host, tw_role role) {
  const case_array *array = &host->arrays[role];
  if (!array->dtype || !host_case_reads(host, role)) return true;
  for (size_t batch = 0; batch < host->batch[0] * host->batch[1]; batch++) {
    for (size_t at = 0; at < array->rows * array->cols; at++) {
      const double value =
          host_case_get(host, role, array->bytes, batch, at / array->cols, at % array->cols);
      if (!is_whole(value)) return false;
    }
  }
  return true;
}

static bool has_integer_epilogue(const host_case *host) {
  const tw_problem *problem = &host->spec.problem;
  for (tw_role role = TW_ROLE_C; role <= TW_ROLE_BIAS; role++) {
    if (host->arrays[role].dtype && host->arrays[role].dtype != TW_I32) return false;
  }
  return multiplies_bytes(problem) && problem->activation <= TW_RELU && !problem->epilogue_source &&
         is_whole(problem->alpha) && is_whole(problem->beta) &&
         holds_whole_numbers(host, TW_ROLE_A_ZERO_POINTS) &&
         holds_whole_numbers(host, TW_ROLE_B_ZERO_POINTS);
}

static void allow_precision(tw_precision precision, bound *limits) {
  if (precision != TW_PRECISION_TF32 && precision != TW_PRECISION_TF32X3) return;
  limits->drops_subnormals = true;
  limits->underflow = fmax(limits->underflow, 0x1p-135);  // tf32 ends at 2^-136
  if (precision == TW_PRECISION_TF32) {
    limits->constant += 0x1p-10 + 0x1p-22;
    return;
  }
  limits->constant += 0x1p-19;
  limits->per_product += 0x1p-22;
}

static void allow_rounded_weights(const tw_dtype dtypes[2], bound *limits) {
  for (int side = 0; side < 2; side++) {
    const tw_dtype other = dtypes[!side];
    if (!format_is_ggml(dtypes[side]) || dtypes[side] == TW_MXFP4) continue;
    if (other != TW_F16 && other != TW_BF16) continue;
    limits->rounded_to[side] = other;
    limits->constant += other == TW_F16 ? 0x1p-10 : 0x1p-7;
  }
}

static void allow_narrow_stage(tw_dtype stage, bound *limits) {
  if (!stage) return;
  limits->mixes_non_finite = true;
  limits->constant += stage == TW_F16 ? 0x1p-10 + 0x1p-22 : 0x1p-7 + 0x1p-16;
  // f16 has the narrower range.
  for (int side = 0; side < 2; side++)
    limits->rounded_to[side] = limits->rounded_to[side] == TW_F16 ? TW_F16 : stage;
}

static void allow_rounding(const tw_problem *problem, bound *limits) {
  const tw_precision precision = precision_in_effect(problem);
  if (precision == TW_PRECISION_F16) allow_narrow_stage(TW_F16, limits);
  if (precision == TW_PRECISION_BF16) allow_narrow_stage(TW_BF16, limits);
  if (precision != TW_PRECISION_I8) return;
  limits->constant += 1 / 250.0;
  for (tw_role role = TW_ROLE_A; role <= TW_ROLE_B; role++)
    limits->in_bytes[role] = may_round(problem, role);
}

bound bound_of(const subject *kernel, const host_case *host) {
  const tw_problem *problem = &host->spec.problem;
  const tw_dtype dtypes[2] = {problem->a.dtype, problem->b.dtype};
  const bool scaled = is_scaled(&problem->a_scaling) || is_scaled(&problem->b_scaling);
  if (!kernel->pinned_stage && has_integer_epilogue(host)) return (bound){TW_I32, true};
  bound limits = {TW_F32, .constant = 0x1p-22, .per_product = 0x1p-23,
                  .underflow = kernel->flushes_subnormals ? 0x1p-124 : 0x1p-147,
                  .drops_subnormals = kernel->flushes_subnormals};
  if (multiplies_f64(problem))
    limits = (bound){TW_F64, .constant = 0x1p-51, .per_product = 0x1p-52, .underflow = 0x1p-1072};
  limits.integer_sums = dtypes[0] == TW_I8 && dtypes[1] == TW_I8 && !scaled;
  allow_precision(precision_in_effect(problem), &limits);
  if (format_is_fp8(dtypes[0]) && format_is_fp8(dtypes[1])) limits.per_short_product = 0x1p-12;
  if (scaled || format_is_ggml(dtypes[0]) || format_is_ggml(dtypes[1])) {
    limits.constant += 0x1p-19;
    limits.mixes_non_finite = true;
  }
  allow_rounded_weights(dtypes, &limits);
  allow_rounding(problem, &limits);
  allow_narrow_stage(kernel->pinned_stage, &limits);
  return limits;
}

double relative_bound(const bound *limits, size_t products) {
  return limits->constant + limits->per_product * (double)products +
         limits->per_short_product * (double)TW_MIN(products, 128);
}
