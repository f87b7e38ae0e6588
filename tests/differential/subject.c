#include "subject.h"

#include "formats.h"

static const tw_dtype FLOATS[] = {TW_F32, TW_F16, TW_BF16, TW_E4M3, TW_E5M2};
static const tw_dtype DENSE[] = {TW_F32, TW_F16, TW_BF16, TW_E4M3, TW_E5M2, TW_I8, TW_U8, TW_I32};
static const tw_dtype ACTIVATIONS[] = {TW_F16, TW_F16, TW_BF16, TW_F32};
static const tw_dtype WIDE[] = {TW_F64, TW_F64, TW_F32};

tw_matrix *matrix_of(tw_problem *problem, tw_role role) {
  tw_matrix *const matrices[MATRICES] = {&problem->a, &problem->b, &problem->c, &problem->d};
  return matrices[role];
}

bool is_scaled(const tw_scaling *scaling) {
  return scaling->scales.dtype || scaling->zero_points.dtype;
}

bool multiplies_bytes(const tw_problem *problem) {
  return format_is_integer(problem->a.dtype) && format_is_integer(problem->b.dtype) &&
         !problem->a_scaling.scales.dtype && !problem->b_scaling.scales.dtype;
}

bool multiplies_f64(const tw_problem *problem) {
  return problem->a.dtype == TW_F64 || problem->b.dtype == TW_F64;
}

bool may_round(const tw_problem *problem, tw_role role) {
  const bool lhs = role == TW_ROLE_A;
  const tw_dtype own = (lhs ? problem->a : problem->b).dtype;
  const tw_dtype other = (lhs ? problem->b : problem->a).dtype;
  if (own != TW_F32 || is_scaled(lhs ? &problem->a_scaling : &problem->b_scaling)) return false;
  if (problem->precision == TW_PRECISION_I8) return format_is_ggml(other);
  if (other == TW_F16) return problem->precision == TW_PRECISION_F16;
  if (other == TW_BF16) return problem->precision == TW_PRECISION_BF16;
  return problem->precision > TW_PRECISION_TF32X3 && other != TW_F64;
}

tw_precision precision_in_effect(const tw_problem *problem) {
  const bool both_f32 = problem->a.dtype == TW_F32 && problem->b.dtype == TW_F32;
  const bool applies = problem->precision <= TW_PRECISION_TF32X3
                           ? both_f32
                           : may_round(problem, TW_ROLE_A) || may_round(problem, TW_ROLE_B);
  return applies ? problem->precision : TW_PRECISION_FULL;
}

const char *precision_suffix(const tw_problem *problem) {
  static const char *const SUFFIXES[] = {"",         ", tf32",    ", tf32x3",
                                         ", in f16", ", in bf16", ", in i8"};
  return SUFFIXES[precision_in_effect(problem)];
}

typedef struct operand {
  tw_dtype dtype;
  tw_scaling scaling;
} operand;

static void add_scales(dice *roll, operand *side) {
  side->scaling.scales.dtype = one_in(roll, 3) ? ONE_OF(roll, FLOATS) : TW_F32;
}

static void add_zero_points(dice *roll, operand *side) {
  side->scaling.zero_points.dtype = one_in(roll, 4) ? TW_F32 : ONE_OF(roll, DENSE);
}

static tw_dtype any_between(dice *roll, tw_dtype first, tw_dtype last) {
  return (tw_dtype)tw_random_between(roll, first, last);
}

static void singles(dice *roll, operand sides[2]) {
  (void)roll;
  sides[0].dtype = sides[1].dtype = TW_F32;
}

static void doubles(dice *roll, operand sides[2]) {
  sides[0].dtype = TW_F64;
  sides[1].dtype = ONE_OF(roll, WIDE);
}

static void halves(dice *roll, operand sides[2]) {
  sides[0].dtype = sides[1].dtype = any_between(roll, TW_F16, TW_BF16);
}

static void fp8(dice *roll, operand sides[2]) {
  for (int side = 0; side < 2; side++) {
    sides[side].dtype = any_between(roll, TW_E4M3, TW_E5M2);
    if (one_in(roll, 3)) add_scales(roll, &sides[side]);
  }
}

static void bytes(dice *roll, operand sides[2]) {
  for (int side = 0; side < 2; side++) {
    sides[side].dtype = any_between(roll, TW_I8, TW_U8);
    if (one_in(roll, 3)) add_zero_points(roll, &sides[side]);
    if (one_in(roll, 8)) add_scales(roll, &sides[side]);
  }
}

static void scaled_codes(dice *roll, operand sides[2]) {
  const bool are_integers = !one_in(roll, 3);
  for (int side = 0; side < 2; side++) {
    sides[side].dtype = are_integers ? TW_I8 : any_between(roll, TW_E4M3, TW_E5M2);
    if (side == 1 || !one_in(roll, 3)) add_scales(roll, &sides[side]);
  }
}

static void ggml_weights(dice *roll, operand sides[2]) {
  sides[0].dtype = ONE_OF(roll, ACTIVATIONS);
  sides[1].dtype = one_in(roll, 6) ? TW_MXFP4 : any_between(roll, TW_Q8_0, TW_IQ4_XS);
}

static void scaled_weights(dice *roll, operand sides[2]) {
  static const tw_dtype WEIGHTS[] = {TW_I8, TW_I8, TW_U8, TW_E4M3, TW_E5M2,
                                     TW_I4, TW_U4, TW_I2, TW_U2,   TW_E2M1};
  sides[0].dtype = ONE_OF(roll, ACTIVATIONS);
  sides[1].dtype = ONE_OF(roll, WEIGHTS);
  add_scales(roll, &sides[1]);
  if (one_in(roll, 3)) add_zero_points(roll, &sides[1]);
  if (one_in(roll, 4)) add_scales(roll, &sides[0]);
}

static void any_pairing(dice *roll, operand sides[2]) {
  for (int side = 0; side < 2; side++) {
    const tw_dtype dtype = any_between(roll, TW_F32, TW_IQ4_XS);
    sides[side].dtype = dtype == TW_F64 || dtype == TW_I32 ? TW_F32 : dtype;
    if (format_is_ggml(dtype)) continue;
    if (one_in(roll, 2)) add_scales(roll, &sides[side]);
    if (one_in(roll, 4)) add_zero_points(roll, &sides[side]);
  }
}

static void (*const KINDS[])(dice *, operand[2]) = {
    singles, scaled_weights, bytes, ggml_weights, halves, fp8, any_pairing, doubles, scaled_codes,
};

static void draw_operands(dice *roll, size_t nth, tw_problem *problem) {
  operand sides[2] = {0};
  KINDS[nth % TW_COUNT(KINDS)](roll, sides);
  const bool swapped = one_in(roll, 4);
  problem->a.dtype = sides[swapped].dtype;
  problem->b.dtype = sides[!swapped].dtype;
  problem->a_scaling = sides[swapped].scaling;
  problem->b_scaling = sides[!swapped].scaling;
}

static void draw_precision(dice *roll, subject *kernel) {
  tw_problem *problem = &kernel->problem;
  problem->precision = below(roll, TW_PRECISION_TF32X3 + 1);
  const bool has_blocks = format_is_ggml(problem->a.dtype) || format_is_ggml(problem->b.dtype);
  if (one_in(roll, 3))
    problem->precision = tw_random_between(roll, TW_PRECISION_F16, TW_PRECISION_I8);
  if (has_blocks && one_in(roll, 2)) problem->precision = TW_PRECISION_I8;
}

static void draw_layouts(dice *roll, subject *kernel) {
  tw_problem *problem = &kernel->problem;
  problem->a.layout = one_in(roll, 3) && !format_is_ggml(problem->a.dtype);
  problem->b.layout = one_in(roll, 2) || format_is_ggml(problem->b.dtype);
  problem->c.layout = one_in(roll, 4);
}

static void draw_blocks(dice *roll, subject *kernel) {
  // Across k and along it: a tensor, rows, groups, tiles, single elements, and odd ones.
  static const uint32_t BLOCKS[][2] = {{0, 0},  {0, 0},   {1, 0},     {1, 0},   {1, 16},
                                       {1, 32}, {1, 128}, {128, 128}, {16, 64}, {0, 1},
                                       {0, 32}, {1, 1},   {5, 3},     {2, 48},  {7, 0}};
  const uint32_t *a = ONE_OF(roll, BLOCKS);
  const uint32_t *b = ONE_OF(roll, BLOCKS);
  kernel->problem.a_scaling.block_rows = a[0];
  kernel->problem.a_scaling.block_cols = a[1];
  kernel->problem.b_scaling.block_rows = b[1];
  kernel->problem.b_scaling.block_cols = b[0];
}

// Mostly one that is wide enough to show the sums' errors.
static tw_dtype draw_output_type(dice *roll, const tw_problem *problem) {
  if (multiplies_f64(problem)) return ONE_OF(roll, WIDE);
  if (multiplies_bytes(problem) && !one_in(roll, 5)) return TW_I32;
  return one_in(roll, 4) ? ONE_OF(roll, DENSE) : TW_F32;
}

static void draw_outputs(dice *roll, subject *kernel) {
  tw_problem *problem = &kernel->problem;
  problem->dtype = problem->a.dtype;
  problem->c.dtype = draw_output_type(roll, problem);
  if (one_in(roll, 4)) problem->d.dtype = draw_output_type(roll, problem);
  if (one_in(roll, 3)) {
    problem->bias_axis = one_in(roll, 2) ? TW_BIAS_PER_ROW : TW_BIAS_PER_COL;
    if (one_in(roll, 2)) problem->bias.dtype = draw_output_type(roll, problem);
  }
  // The library's default for C must be the manual's, which host_case follows.
  if (one_in(roll, 5)) problem->c.dtype = TW_DTYPE_DEFAULT;
}

static void draw_epilogue(dice *roll, subject *kernel) {
  tw_problem *problem = &kernel->problem;
  if (one_in(roll, 4)) problem->activation = tw_random_between(roll, TW_RELU, TW_SILU);
  if (!one_in(roll, 6)) return;
  kernel->epilogue = draw_user_epilogue(roll);
  problem->epilogue_source =
      multiplies_f64(problem) ? kernel->epilogue->f64_source : kernel->epilogue->f32_source;
}

static void draw_alignments(dice *roll, subject *kernel) {
  const bool all_aligned = one_in(roll, 2);
  for (tw_role role = 0; role <= TW_ROLE_D; role++)
    kernel->alignments[role] = all_aligned ? 16 : 1U << below(roll, 5);
}

// So little that a pack's copies go in panels, or do not fit at all.
static void draw_scratch(dice *roll, subject *kernel) {
  if (one_in(roll, 2)) kernel->scratch_bytes = log_uniform(roll, 16 << 10, 256 << 10);
}

// A new feature goes at the end, which leaves the draws of the others as they are.
static void (*const FEATURES[])(dice *, subject *) = {
    draw_precision, draw_layouts,    draw_blocks,  draw_outputs,
    draw_epilogue,  draw_alignments, draw_scratch,
};

subject draw_subject(uint64_t seed, size_t nth) {
  subject kernel = {.seed = dice_of(seed, nth)};
  dice roll = dice_of(kernel.seed, 0);
  draw_operands(&roll, nth, &kernel.problem);
  for (size_t feature = 0; feature < TW_COUNT(FEATURES); feature++) {
    roll = dice_of(kernel.seed, 1 + feature);
    FEATURES[feature](&roll, &kernel);
  }
  return kernel;
}

static void describe_operand(const tw_matrix *matrix, const tw_scaling *scaling, tw_text *text) {
  tw_text_printf(text, "%s", format_name(matrix->dtype));
  if (!is_scaled(scaling)) return;
  tw_text_printf(text, " (");
  if (scaling->scales.dtype)
    tw_text_printf(text, "%s scales, ", format_name(scaling->scales.dtype));
  if (scaling->zero_points.dtype)
    tw_text_printf(text, "%s zero points, ", format_name(scaling->zero_points.dtype));
  tw_text_printf(text, "blocks of %ux%u)", scaling->block_rows, scaling->block_cols);
}

void describe_subject(const subject *kernel, tw_text *text) {
  static const char *const FUNCTIONS[] = {"", ", relu", ", gelu", ", gelu-tanh", ", silu"};
  const tw_problem *problem = &kernel->problem;
  describe_operand(&problem->a, &problem->a_scaling, text);
  tw_text_printf(text, " x ");
  describe_operand(&problem->b, &problem->b_scaling, text);
  const tw_dtype output = problem->d.dtype ? problem->d.dtype : problem->c.dtype;
  tw_text_printf(text, " to %s, %c%c%c%s%s%s", output ? format_name(output) : "the default",
                 "nt"[problem->a.layout], "nt"[problem->b.layout], "nt"[problem->c.layout],
                 precision_suffix(problem), problem -> bias_axis ? ", bias" : "",
                 FUNCTIONS[problem->activation]);
  if (kernel->epilogue) tw_text_printf(text, ", the epilogue \"%s\"", kernel->epilogue->name);
  if (kernel->portable_only) tw_text_printf(text, ", portable");
  if (kernel->scratch_bytes) tw_text_printf(text, ", %zu bytes of scratch", kernel->scratch_bytes);
  if (*kernel->pins) tw_text_printf(text, "\n  pinned: %s", kernel->pins);
  if (*kernel->tuned) tw_text_printf(text, "\n  tuned: %s", kernel->tuned);
}
