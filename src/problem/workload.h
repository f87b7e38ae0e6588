// What the choice of a kernel depends on: a problem without its buffers, scalars and strides.
// A complex problem is a real one from here on.
// The structs have no padding and no pointers, so that they compare and hash as bytes.
#ifndef TW_PROBLEM_WORKLOAD_H
#define TW_PROBLEM_WORKLOAD_H

#include <stdbool.h>
#include <stdint.h>

#include "problem/complex.h"

enum { TW_MAX_ALIGNMENT = 16, TW_SECTOR_BYTES = 32 };

// What says which part of an array a product takes.
typedef enum tw_picking {
  TW_PICKED_BY_BATCH = 0,
  TW_PICKED_BY_INDEX,
  TW_PICKED_BY_GROUP,  // of A's rows, which may start anywhere
} tw_picking;

typedef struct tw_operand_class {
  tw_dtype dtype;
  tw_layout layout;
  // The largest power of two up to TW_MAX_ALIGNMENT that divides offset, ld and batch strides, in
  // bytes. The runtime lowers it for a buffer whose own address is less aligned.
  uint32_t alignment;
  tw_dtype scale_dtype;  // TW_DTYPE_DEFAULT: none
  tw_dtype zero_point_dtype;
  uint32_t block_rows;
  uint32_t block_cols;
  tw_picking picking;
  tw_complex_form form;
  tw_dtype rounds_to;  // that the precision allows for plain f32; TW_I8 means scaled blocks of it
} tw_operand_class;

// Of an argument of the caller's epilogue: a tw_argument_kind, and an array's type and layout.
typedef struct tw_argument_class {
  uint8_t kind, dtype, layout;
} tw_argument_class;

// What a kernel's text depends on, besides the config, the profile and the caller's epilogue.
typedef struct tw_signature {
  tw_operand_class operands[2];  // by tw_side
  tw_operand_class out;          // D; the alignment covers C, and arguments that lie like it
  tw_dtype c_dtype;
  tw_dtype bias_dtype;
  tw_bias_axis bias_axis;
  tw_activation activation;
  tw_precision precision;  // TW_PRECISION_FULL unless it applies to these operands
  uint32_t has_epilogue_source;
  // Bytes other than two plain i8, which then get integer sums too. Unlike all else here, this
  // depends on alpha, beta and k.
  uint32_t has_exact_bytes;
  // Two i8 whose scales can wait for the epilogue, with a k at which their sums still fit i32.
  uint32_t may_sum_codes;
  uint32_t has_alphas, has_betas;  // one for each product
  uint32_t needs_pairs;            // see tw_needs_pairs; it too depends on alpha and beta
  uint32_t argument_count;
  tw_argument_class arguments[TW_MAX_EPILOGUE_ARGUMENTS];
} tw_signature;

// Groups count as a batch of as many as can have rows, and m is their mean, rounded up.
typedef struct tw_workload {
  tw_signature signature;
  uint32_t m, n, k;
  uint32_t batches;  // both dimensions together
  uint32_t inner_batches;
  bool repeats[2][2];  // by tw_side and batch dimension: all of it has the same matrix
} tw_workload;

static inline bool tw_is_scaled(const tw_operand_class *operand) {
  return operand->scale_dtype || operand->zero_point_dtype;
}

static inline bool tw_is_quantised(const tw_operand_class *operand) {
  return tw_is_scaled(operand) || tw_dtype_is_packed(operand->dtype);
}

// Bytes convert exactly, and quantised weights take the type of the activations.
static inline bool tw_yields_to_half(const tw_operand_class *operand) {
  return tw_dtype_is_packed(operand->dtype) || tw_element_bytes(operand->dtype) == 1;
}

static inline bool tw_is_tf32(tw_precision precision) {
  return precision == TW_PRECISION_TF32 || precision == TW_PRECISION_TF32X3;
}

static inline tw_doubling tw_doubling_in(const tw_signature *signature) {
  return tw_doubling_of(signature->out.form, signature->out.layout);
}

// The caller's type of a matrix that has this one in the signature.
static inline tw_dtype tw_callers_dtype(const tw_signature *signature, tw_dtype dtype) {
  if (!signature->out.form || !dtype) return dtype;
  return dtype == TW_F64 ? TW_C128 : TW_C64;
}

// In the caller's terms or a kernel's own.
static inline bool tw_is_grouped(const tw_signature *signature) {
  return signature->operands[0].picking == TW_PICKED_BY_GROUP ||
         signature->operands[1].picking == TW_PICKED_BY_GROUP;
}

// Whether arrays on the device say what the products are, so that a job may turn out idle.
static inline bool tw_device_picks(const tw_signature *signature) {
  return signature->operands[0].picking || signature->operands[1].picking || signature->out.picking;
}

static inline bool tw_is_indexed(const tw_signature *signature) {
  return tw_device_picks(signature) && !tw_is_grouped(signature);
}

static inline bool tw_lies_like_output(const tw_signature *signature, size_t argument) {
  const tw_argument_class *class = &signature->arguments[argument];
  return class->kind == TW_ARGUMENT_PER_ELEMENT && class->layout == signature->out.layout;
}

static inline bool tw_has_long_epilogue(const tw_signature *signature) {
  return signature->activation > TW_RELU || signature->has_epilogue_source;
}

// Takes a resolved problem. Keeps k even where alpha is 0.
tw_workload tw_workload_of(const tw_problem *problem);

// f64 if an operand is f64; i32 for two plain i8, or for exact bytes; else f32.
tw_dtype tw_sum_dtype(const tw_signature *signature);

// Whether the epilogue is exact integer arithmetic: i32 sums, C, D and bias, with no activation
// but relu and no caller's function. Alpha and beta must then be whole numbers that fit in i32.
bool tw_has_integer_epilogue(const tw_signature *signature);
bool tw_is_whole_i32(double value);

#endif
