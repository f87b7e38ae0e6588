#include "runtime/proof_problem.h"

#include "base/numbers.h"
#include "problem/dtype.h"
#include "slots/geometry.h"

enum {
  LEAST_SIDE = 37,     // so that there are many blocks where they are tiny
  MOST_OVERHANG = 21,  // past the last whole block or stage
  LEAST_DEPTH = 131,   // past the first run of fp8's short sums
  MOST_DEPTH = 1 << 15,
  MOST_DEPTH_MULTIPLE = 1 << 20,
  FEW_PARTS = 3,
  MANY_PARTS = 10,  // enough that several units share each sum of the reduction
};

// The host's work, in multiplications of about a third of a nanosecond.
enum { CHECK_COST = 64, DECODE_COST = 32, CHEAP_WORK = 8 << 20, MOST_WORK = 40 << 20 };

typedef struct multiples {
  uint64_t sides[2];  // by tw_side: of m, of n
  uint64_t depth;
} multiples;

// An extent of 0 asks for nothing.
static uint64_t least_common_multiple(uint64_t left, uint64_t right) {
  uint64_t divisor = left;
  for (uint64_t rest = right; rest;) {
    const uint64_t next = divisor % rest;
    divisor = rest;
    rest = next;
  }
  const uint64_t multiple = left / divisor * right;
  return multiple ? multiple : left;
}

// Packed types and scales come in whole blocks.
static multiples multiples_of(const tw_signature *signature) {
  multiples needed = {{1, 1}, 1};
  for (tw_side side = TW_LHS; side <= TW_RHS && needed.depth <= MOST_DEPTH_MULTIPLE; side++) {
    const tw_operand_class *operand = &signature->operands[side];
    const bool along_k = operand->layout == (side == TW_LHS ? TW_ROW_MAJOR : TW_COL_MAJOR);
    uint64_t *packed = along_k ? &needed.depth : &needed.sides[side];
    *packed = least_common_multiple(*packed, tw_dtype_info_of(operand->dtype)->block_elements);
    const uint32_t scale_depth = side == TW_LHS ? operand->block_cols : operand->block_rows;
    needed.depth = least_common_multiple(needed.depth, scale_depth);
  }
  return needed;
}

static uint64_t overhang(uint32_t stage) { return TW_MIN(stage / 2 | 1, MOST_OVERHANG); }

static uint64_t depth_of(const tw_kernel *kernel, uint32_t steps, const multiples *needed) {
  const uint64_t depth = (uint64_t)steps * tw_split_step(kernel) + overhang(kernel->config.stage_k);
  return tw_round_up(TW_MIN(TW_MAX(depth, LEAST_DEPTH), MOST_DEPTH), needed->depth);
}

static uint64_t work_of(const tw_problem *problem) {
  const uint64_t outputs = (uint64_t)problem->m * problem->n;
  const uint64_t inputs = (uint64_t)(problem->m + problem->n) * problem->k;
  return (outputs * (problem->k + CHECK_COST) + inputs * DECODE_COST) * problem->batch[0] *
         problem->batch[1];
}

static void size_plain(const tw_kernel *kernel, const multiples *needed, tw_problem *problem) {
  const tw_config *config = &kernel->config;
  // So deep that each buffer is used again.
  const uint32_t steps = kernel->operands[TW_LHS].lasts_round ? 2 : config->stages + 1;
  problem->m = TW_MAX(config->stage_m + overhang(config->stage_m), LEAST_SIDE);
  problem->n = TW_MAX(config->stage_n + overhang(config->stage_n), LEAST_SIDE);
  problem->k = depth_of(kernel, steps, needed);
  problem->batch[0] = problem->batch[1] = 1;
}

static void size_batched(const tw_kernel *kernel, const multiples *needed, tw_problem *problem) {
  const tw_config *config = &kernel->config;
  problem->m = TW_MAX(config->stage_m - 1, 1);
  problem->n = TW_MAX(config->stage_n - 1, 1);
  problem->k = depth_of(kernel, (config->split_k ? MANY_PARTS : FEW_PARTS) - 1, needed);
  problem->batch[0] = problem->batch[1] = 2;
  // Each of two consumers needs a second turn.
  if (work_of(problem) > CHEAP_WORK && config->consumers == 1) problem->batch[0] = 1;
  if (work_of(problem) > MOST_WORK / 2) problem->k = depth_of(kernel, FEW_PARTS - 1, needed);
}

static void fit_sides(const multiples *needed, tw_problem *problem) {
  while (work_of(problem) > MOST_WORK && TW_MAX(problem->m, problem->n) > 1) {
    size_t *longer = problem->m > problem->n ? &problem->m : &problem->n;
    *longer = *longer > 3 ? *longer / 2 | 1 : 1;
  }
  problem->m = tw_round_up(problem->m, needed->sides[TW_LHS]);
  problem->n = tw_round_up(problem->n, needed->sides[TW_RHS]);
}

// One program serves every alignment that its kernel accepts, and is proven only once.
static tw_signature least_aligned(const tw_kernel *kernel) {
  tw_signature signature = kernel->signature;
  uint32_t *const alignments[] = {&signature.operands[TW_LHS].alignment,
                                  &signature.operands[TW_RHS].alignment, &signature.out.alignment};
  for (size_t nth = 0; nth < TW_COUNT(alignments); nth++) {
    const uint32_t given = *alignments[nth];
    *alignments[nth] = 1;
    while (*alignments[nth] < given && tw_kernel_accepts(kernel, &signature, NULL) != TW_OK) {
      *alignments[nth] *= 2;
    }
  }
  return signature;
}

static void lay_out_matrix(const tw_problem *problem, tw_role role, tw_dtype dtype,
                           const tw_operand_class *class, tw_matrix *matrix) {
  *matrix = (tw_matrix){.layout = class->layout, .dtype = dtype};
  const tw_dtype_info *info = tw_dtype_info_of(dtype);
  const bool holds_halves = info->kind == TW_KIND_BLOCK && info->block_bytes % 2 == 0;
  const size_t step = TW_MAX(class->alignment / tw_dtype_unit_bytes(dtype), holds_halves ? 2U : 1U);
  const tw_region region = tw_problem_region(problem, role);
  matrix->offset = role == TW_ROLE_D ? 3 * step : step;  // which also sets D apart from C
  matrix->ld = ((region.extents[0] / step + 1) | 1) * step;
  matrix->batch_strides[1] = region.extents[1] * matrix->ld + step;
  matrix->batch_strides[0] = problem->batch[1] * matrix->batch_strides[1] + step;
}

static void lay_out_array(const tw_problem *problem, tw_role role, tw_dtype dtype,
                          tw_array *array) {
  if (!dtype) return;
  *array = (tw_array){.offset = 1, .dtype = dtype};
  const tw_region region = tw_problem_region(problem, role);
  array->batch_strides[1] = region.extents[0] * region.extents[1] + 1;
  array->batch_strides[0] = problem->batch[1] * array->batch_strides[1] + 1;
}

static void lay_out(const tw_signature *signature, tw_problem *problem) {
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    const bool lhs = side == TW_LHS;
    const tw_operand_class *class = &signature->operands[side];
    tw_scaling *scaling = lhs ? &problem->a_scaling : &problem->b_scaling;
    *scaling = (tw_scaling){.block_rows = class->block_rows, .block_cols = class->block_cols};
    lay_out_matrix(problem, lhs ? TW_ROLE_A : TW_ROLE_B, tw_callers_dtype(signature, class->dtype),
                   class, lhs ? &problem->a : &problem->b);
    lay_out_array(problem, lhs ? TW_ROLE_A_SCALES : TW_ROLE_B_SCALES, class->scale_dtype,
                  &scaling->scales);
    lay_out_array(problem, lhs ? TW_ROLE_A_ZERO_POINTS : TW_ROLE_B_ZERO_POINTS,
                  class->zero_point_dtype, &scaling->zero_points);
  }
  lay_out_matrix(problem, TW_ROLE_C, tw_callers_dtype(signature, signature->c_dtype),
                 &signature->out, &problem->c);
  lay_out_matrix(problem, TW_ROLE_D, tw_callers_dtype(signature, signature->out.dtype),
                 &signature->out, &problem->d);
  lay_out_array(problem, TW_ROLE_BIAS, tw_callers_dtype(signature, signature->bias_dtype),
                &problem->bias);
}

static void make_complex(const tw_signature *signature, bool plain, tw_problem *problem) {
  const tw_doubling doubling = tw_doubling_in(signature);
  problem->m = tw_ceil_div(problem->m, doubling.m);
  problem->n = tw_ceil_div(problem->n, doubling.n);
  problem->k = tw_ceil_div(problem->k, doubling.k);
  if (plain) return;
  problem->conjugate_a = true;
  problem->alpha_imaginary = problem->beta_imaginary = signature->needs_pairs;
}

// Groups of uneven sizes share the rows.
static void add_groups(tw_proof_problem *proof) {
  tw_problem *problem = &proof->problem;
  proof->annexes.groups.struct_size = sizeof proof->annexes.groups;
  problem->groups = &proof->annexes.groups;
  problem->a.batch_strides[0] = problem->c.batch_strides[0] = problem->d.batch_strides[0] = 0;
}

static void add_indexing(const tw_signature *signature, tw_proof_problem *proof) {
  tw_indexing *indexing = &proof->annexes.indexing;
  const tw_index index = {{.offset = 1, .dtype = TW_I32}, proof->problem.batch[0]};
  const tw_array scalars = {.dtype = tw_product_array_dtype(&proof->problem, TW_ROLE_ALPHAS)};
  indexing->struct_size = sizeof *indexing;
  if (signature->operands[TW_LHS].picking) indexing->a = index;
  if (signature->operands[TW_RHS].picking) indexing->b = index;
  if (signature->out.picking) indexing->out = index;
  if (signature->has_alphas) indexing->alphas = scalars;
  if (signature->has_betas) indexing->betas = scalars;
  proof->problem.indexing = indexing;
}

// On a device that holds one work-group at a time, a few blocks are enough for a persistent group
// to take several, and for some to stay whole while the last is split.
static tw_kernel on_one_work_group(const tw_kernel *kernel, uint32_t parts) {
  tw_kernel copy = *kernel;
  copy.compute_units = 1;
  copy.config.occupancy = copy.own.occupancy = 1;
  if (kernel->config.split_k) copy.config.split_k = copy.own.split_k = parts;
  return copy;
}

bool tw_proof_problem_of(const tw_kernel *kernel, tw_proof_kind kind, tw_proof_problem *proof) {
  const tw_signature signature = least_aligned(kernel);
  const multiples needed = multiples_of(&signature);
  if (needed.depth > MOST_DEPTH_MULTIPLE) return false;
  const bool plain = kind == TW_PROOF_PLAIN;
  tw_problem *problem = &proof->problem;
  *problem = (tw_problem){.struct_size = sizeof *problem,
                          .alpha = plain ? 1 : 2,
                          .beta = plain ? 0 : 3,
                          .precision = signature.precision,
                          .batch_rank = 2,
                          .bias_axis = signature.bias_axis,
                          .activation = signature.activation};
  (plain ? size_plain : size_batched)(kernel, &needed, problem);
  if (!plain && tw_device_picks(&signature)) {
    problem->batch[0] *= problem->batch[1];
    problem->batch[1] = 1;
  }
  fit_sides(&needed, problem);
  if (signature.out.form) make_complex(&signature, plain, problem);
  lay_out(&signature, problem);
  proof->annexes = (tw_annexes){0};
  if (tw_is_grouped(&signature))
    add_groups(proof);
  else if (tw_is_indexed(&signature) || signature.has_alphas || signature.has_betas)
    add_indexing(&signature, proof);
  proof->kernel = on_one_work_group(kernel, plain ? 1 : MANY_PARTS);
  return true;
}
