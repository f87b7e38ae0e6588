#include "problem/workload.h"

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

tw_workload tw_workload_of(const tw_problem *problem) {
  const bool both_f32 = problem->a.dtype == TW_F32 && problem->b.dtype == TW_F32;
  const uint32_t alignments = alignment_of(&problem->c) | alignment_of(&problem->d);
  return (tw_workload){
      .signature =
          {
              .operands = {class_of(&problem->a, &problem->a_scaling),
                           class_of(&problem->b, &problem->b_scaling)},
              .out = {problem->d.dtype, problem->d.layout, .alignment = alignments & -alignments},
              .c_dtype = problem->c.dtype,
              .bias_dtype = problem->bias.dtype,
              .bias_axis = problem->bias_axis,
              .activation = problem->activation,
              .precision = both_f32 ? problem->precision : TW_PRECISION_FULL,
              .has_epilogue_source = problem->epilogue_source != NULL,
          },
      .m = (uint32_t)problem->m,
      .n = (uint32_t)problem->n,
      .k = (uint32_t)problem->k,
      .batches = (uint32_t)(problem->batch[0] * problem->batch[1]),
  };
}

static bool is_plain_i8(const tw_operand_class *operand) {
  return operand->dtype == TW_I8 && !operand->scale_dtype && !operand->zero_point_dtype;
}

tw_dtype tw_sum_dtype(const tw_signature *signature) {
  const tw_operand_class *operands = signature->operands;
  if (operands[0].dtype == TW_F64 || operands[1].dtype == TW_F64) return TW_F64;
  return is_plain_i8(&operands[0]) && is_plain_i8(&operands[1]) ? TW_I32 : TW_F32;
}

bool tw_has_integer_epilogue(const tw_signature *signature) {
  return tw_sum_dtype(signature) == TW_I32 && signature->c_dtype == TW_I32 &&
         signature->out.dtype == TW_I32 &&
         (signature->bias_axis == TW_BIAS_NONE || signature->bias_dtype == TW_I32) &&
         signature->activation <= TW_RELU && !signature->has_epilogue_source;
}
