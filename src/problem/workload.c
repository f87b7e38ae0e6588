#include "problem/workload.h"

#include <math.h>

#include "base/numbers.h"
#include "problem/annexes.h"
#include "problem/region.h"

static uint32_t alignment_of(const tw_matrix *matrix) {
  const size_t steps =
      matrix->offset | matrix->ld | matrix->batch_strides[0] | matrix->batch_strides[1];
  const size_t bytes = steps * tw_dtype_unit_bytes(matrix->dtype) | TW_MAX_ALIGNMENT;
  return (uint32_t)(bytes & -bytes);
}

static tw_operand_class class_of(const tw_matrix *matrix, const tw_scaling *scaling) {
  return (tw_operand_class){
      .dtype = matrix->dtype,
      .layout = matrix->layout,
      .alignment = alignment_of(matrix),
      .scale_dtype = scaling->scales.dtype,
      .zero_point_dtype = scaling->zero_points.dtype,
      .block_rows = scaling->block_rows,
      .block_cols = scaling->block_cols,
  };
}

static bool is_plain(const tw_operand_class *operand, tw_dtype dtype) {
  return operand->dtype == dtype && !tw_is_scaled(operand);
}

static bool are_plain_i8(const tw_operand_class operands[2]) {
  return is_plain(&operands[0], TW_I8) && is_plain(&operands[1], TW_I8);
}

static bool has_integer_outputs(const tw_signature *signature) {
  return signature->c_dtype == TW_I32 && signature->out.dtype == TW_I32 &&
         (signature->bias_axis == TW_BIAS_NONE || signature->bias_dtype == TW_I32) &&
         signature->activation <= TW_RELU && !signature->has_epilogue_source;
}

bool tw_is_whole_i32(double value) { return fabs(value) <= INT32_MAX && value == (int32_t)value; }

// Zero points are taken to lie among the codes. The kernel sees to those that do not.
static bool has_exact_bytes(const tw_problem *problem, const tw_signature *signature) {
  if (!has_integer_outputs(signature) || are_plain_i8(signature->operands)) return false;
  double largest_sum = (double)problem->k;
  for (int side = 0; side < 2; side++) {
    const tw_operand_class *operand = &signature->operands[side];
    const tw_dtype_info *type = tw_dtype_info_of(operand->dtype);
    const tw_number_format *codes = &type->number;
    if (type->kind != TW_KIND_INTEGER || operand->scale_dtype) return false;
    largest_sum *= operand->zero_point_dtype ? codes->highest - codes->lowest
                                             : fmax(codes->highest, -codes->lowest);
  }
  return largest_sum <= INT32_MAX && tw_is_whole_i32(problem->alpha) &&
         tw_is_whole_i32(problem->beta);
}

static bool may_sum_codes(const tw_problem *problem, const tw_operand_class operands[2]) {
  for (int side = 0; side < 2; side++) {
    if (operands[side].dtype != TW_I8 || operands[side].zero_point_dtype) return false;
  }
  const bool change_along_k = (operands[0].scale_dtype && operands[0].block_cols) ||
                              (operands[1].scale_dtype && operands[1].block_rows);
  return !are_plain_i8(operands) && !change_along_k && problem->k <= INT32_MAX / (128 * 128);
}

// Only where the other operand could then be multiplied in the same type.
static void allow_rounding(tw_precision precision, tw_signature *signature) {
  static const tw_dtype TYPES[] = {
      [TW_PRECISION_F16] = TW_F16, [TW_PRECISION_BF16] = TW_BF16, [TW_PRECISION_I8] = TW_I8};
  const tw_dtype type = TYPES[precision];
  for (int side = 0; type && side < 2; side++) {
    const tw_operand_class *other = &signature->operands[!side];
    const bool suits = type == TW_I8 ? tw_dtype_info_of(other->dtype)->kind == TW_KIND_BLOCK
                                     : is_plain(other, TW_F32) || is_plain(other, type) ||
                                           tw_yields_to_half(other);
    if (!suits || !is_plain(&signature->operands[side], TW_F32)) continue;
    signature->operands[side].rounds_to = type;
    signature->precision = precision;
  }
}

static void add_groups(const tw_problem *problem, tw_workload *workload) {
  tw_signature *signature = &workload->signature;
  tw_operand_class *a = &signature->operands[0];
  a->picking = TW_PICKED_BY_GROUP;
  if (a->layout == TW_COL_MAJOR) a->alignment = tw_dtype_unit_bytes(a->dtype);
  if (signature->out.layout == TW_COL_MAJOR) {
    const uint32_t least =
        TW_MIN(tw_dtype_unit_bytes(problem->c.dtype), tw_dtype_unit_bytes(problem->d.dtype));
    signature->out.alignment = TW_MIN(signature->out.alignment, least);
  }
  workload->repeats[0][0] = false;
  workload->batches = TW_MIN(workload->batches, tw_or_one((uint32_t)problem->m));
  workload->m =
      (uint32_t)tw_ceil_div(problem->m, tw_or_one(workload->batches)) * tw_doubling_in(signature).m;
}

static void add_indexing(const tw_problem *problem, tw_signature *signature) {
  tw_operand_class *const classes[] = {&signature->operands[0], &signature->operands[1],
                                       &signature->out};
  for (tw_role role = TW_ROLE_A; role <= TW_ROLE_C; role++) {
    if (tw_index_of(problem, role)) classes[role]->picking = TW_PICKED_BY_INDEX;
  }
  signature->has_alphas = tw_array_is_in_use(&problem->indexing->alphas);
  signature->has_betas = tw_array_is_in_use(&problem->indexing->betas);
}

static void add_arguments(const tw_problem *problem, tw_signature *signature) {
  signature->argument_count = (uint32_t)tw_argument_count(problem);
  for (size_t nth = 0; nth < signature->argument_count; nth++) {
    const tw_epilogue_argument argument = tw_argument_at(problem, nth);
    signature->arguments[nth] =
        (tw_argument_class){argument.kind, argument.array.dtype, argument.array.layout};
    if (tw_lies_like_output(signature, nth))
      signature->out.alignment = TW_MIN(signature->out.alignment, alignment_of(&argument.array));
  }
}

static void make_real(const tw_problem *problem, tw_workload *workload) {
  tw_signature *signature = &workload->signature;
  const tw_dtype part = tw_part_dtype(problem->d.dtype);
  for (tw_role role = TW_ROLE_A; role <= TW_ROLE_B; role++) {
    signature->operands[role].dtype = part;
    signature->operands[role].form = tw_complex_form_of(problem, role);
  }
  signature->out.dtype = signature->c_dtype = part;
  signature->out.form = TW_INTERLEAVED;
  signature->bias_dtype = tw_part_dtype(signature->bias_dtype);
  signature->needs_pairs = tw_needs_pairs(problem);
  if (part == TW_F32 && tw_is_tf32(problem->precision)) signature->precision = problem->precision;
  const tw_doubling doubling = tw_doubling_in(signature);
  workload->m *= doubling.m;
  workload->n *= doubling.n;
  workload->k *= doubling.k;
}

tw_workload tw_workload_of(const tw_problem *problem) {
  const bool both_f32 = problem->a.dtype == TW_F32 && problem->b.dtype == TW_F32;
  const uint32_t alignments = alignment_of(&problem->c) | alignment_of(&problem->d);
  tw_workload workload = {
      .signature =
          {
              .operands = {class_of(&problem->a, &problem->a_scaling),
                           class_of(&problem->b, &problem->b_scaling)},
              .out = {problem->d.dtype, problem->d.layout, .alignment = alignments & -alignments},
              .c_dtype = problem->c.dtype,
              .bias_dtype = problem->bias.dtype,
              .bias_axis = problem->bias_axis,
              .activation = problem->activation,
              .precision = both_f32 && tw_is_tf32(problem->precision) ? problem->precision
                                                                      : TW_PRECISION_FULL,
              .has_epilogue_source = problem->epilogue_source != NULL,
          },
      .m = (uint32_t)problem->m,
      .n = (uint32_t)problem->n,
      .k = (uint32_t)problem->k,
      .batches = (uint32_t)(problem->batch[0] * problem->batch[1]),
      .inner_batches = (uint32_t)problem->batch[1],
  };
  for (int axis = 0; axis < 2; axis++) {
    workload.repeats[0][axis] = problem->batch[axis] > 1 && !problem->a.batch_strides[axis];
    workload.repeats[1][axis] = problem->batch[axis] > 1 && !problem->b.batch_strides[axis];
  }
  allow_rounding(problem->precision, &workload.signature);
  if (tw_dtype_is_complex(problem->d.dtype)) make_real(problem, &workload);
  if (problem->epilogue_arguments) add_arguments(problem, &workload.signature);
  if (problem->groups) add_groups(problem, &workload);
  if (problem->indexing) add_indexing(problem, &workload.signature);
  workload.signature.has_exact_bytes = has_exact_bytes(problem, &workload.signature);
  workload.signature.may_sum_codes = may_sum_codes(problem, workload.signature.operands);
  return workload;
}

tw_dtype tw_sum_dtype(const tw_signature *signature) {
  const tw_operand_class *operands = signature->operands;
  if (operands[0].dtype == TW_F64 || operands[1].dtype == TW_F64) return TW_F64;
  return are_plain_i8(operands) || signature->has_exact_bytes ? TW_I32 : TW_F32;
}

bool tw_has_integer_epilogue(const tw_signature *signature) {
  return tw_sum_dtype(signature) == TW_I32 && has_integer_outputs(signature);
}
