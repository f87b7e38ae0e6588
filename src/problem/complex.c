#include "problem/complex.h"

#include "problem/annexes.h"
#include "problem/field_checks.h"

static tw_status check_real(const tw_problem *problem, tw_error *error) {
  for (size_t nth = 0; nth < tw_argument_count(problem); nth++) {
    if (!tw_dtype_is_complex(problem->epilogue_arguments->list[nth].array.dtype)) continue;
    return REFUSE("%s is complex, but an epilogue takes real numbers",
                  tw_role_name(TW_ROLE_FIRST_ARGUMENT + nth));
  }
  if (problem->alpha_imaginary == 0 && problem->beta_imaginary == 0) return TW_OK;
  return REFUSE("%s_imaginary is set, but the matrices are real; use c64 or c128",
                problem->alpha_imaginary != 0 ? "alpha" : "beta");
}

static tw_status check_doubled_extents(const tw_problem *problem, tw_error *error) {
  const bool has_long_rows = problem->d.layout == TW_ROW_MAJOR;
  const size_t length = has_long_rows ? problem->n : problem->m;
  if (length <= TW_MAX_EXTENT / 2 && problem->k <= TW_MAX_EXTENT / 2) return TW_OK;
  const char *name = length < problem->k ? "k" : has_long_rows ? "n" : "m";
  return REFUSE("%s is %zu, above the limit of %u for complex types", name,
                length < problem->k ? problem->k : length, TW_MAX_EXTENT / 2);
}

tw_status tw_check_complex(const tw_problem *problem, tw_error *error) {
  const tw_dtype dtypes[] = {problem->a.dtype, problem->b.dtype, problem->c.dtype, problem->d.dtype,
                             problem->bias.dtype};
  tw_role first = TW_ROLE_A;
  while (first <= TW_ROLE_BIAS && !tw_dtype_is_complex(dtypes[first])) first++;
  if (first > TW_ROLE_BIAS) return check_real(problem, error);
  const char *name = tw_name_of(dtypes[first]);
  for (tw_role role = TW_ROLE_A; role <= TW_ROLE_BIAS; role++) {
    if (!dtypes[role] || dtypes[role] == dtypes[first]) continue;
    return REFUSE("%s is %s, but %s is %s, which mixes with no other type", tw_role_name(role),
                  tw_name_of(dtypes[role]), tw_role_name(first), name);
  }
  if (problem->activation) return REFUSE("an activation takes real numbers, not %s", name);
  if (problem->epilogue_source) return REFUSE("epilogue_source takes real numbers, not %s", name);
  return check_doubled_extents(problem, error);
}

static bool runs_along_k(const tw_problem *problem, tw_role role) {
  return role == TW_ROLE_A ? problem->a.layout == TW_ROW_MAJOR : problem->b.layout == TW_COL_MAJOR;
}

static tw_role expanded_role(const tw_problem *problem) {
  return problem->d.layout == TW_ROW_MAJOR ? TW_ROLE_B : TW_ROLE_A;
}

tw_complex_form tw_complex_form_of(const tw_problem *problem, tw_role role) {
  if (role == expanded_role(problem)) return TW_EXPANDED;
  return runs_along_k(problem, role) ? TW_NOT_COMPLEX : TW_PARTS_APART;
}

bool tw_needs_pairs(const tw_problem *problem) {
  const tw_bias_axis each_slice =
      problem->d.layout == TW_ROW_MAJOR ? TW_BIAS_PER_ROW : TW_BIAS_PER_COL;
  return problem->alpha_imaginary != 0 || problem->beta_imaginary != 0 ||
         problem->bias_axis == each_slice || tw_product_array(problem, TW_ROLE_ALPHAS).dtype ||
         tw_product_array(problem, TW_ROLE_BETAS).dtype;
}

// The other operand's real part meets (re, im), and its imaginary part (-im, re). So this operand
// can bear the conjugation of both.
uint32_t tw_expanded_signs(const tw_problem *problem) {
  const bool is_b = expanded_role(problem) == TW_ROLE_B;
  const uint32_t own = (is_b ? problem->conjugate_b : problem->conjugate_a) != 0;
  const uint32_t other = (is_b ? problem->conjugate_a : problem->conjugate_b) != 0;
  const uint32_t odd_k_bit = runs_along_k(problem, expanded_role(problem)) ? 1 : 2;
  return own << (3 - odd_k_bit) | (1 ^ own ^ other) << odd_k_bit | other << 3;
}
