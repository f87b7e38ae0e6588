// Puts a problem into the kernel's own terms: this is where the operands are swapped.
#include "generate/arguments.h"

#include <string.h>

#include "base/numbers.h"
#include "generate/launch.h"
#include "slots/slots.h"

typedef union {
  float f32;
  double f64;
  int64_t i64;
} scalar;

enum { ALPHA_AT = sizeof(tw_kernel_sizes) / 8, BETA_AT, NO_BUFFER_AT };
_Static_assert(sizeof(((tw_arguments *)0)->storage) > NO_BUFFER_AT * sizeof(uint64_t),
               "room for the sizes and the scalars");

static bool results_are_f64(const tw_kernel *kernel) {
  return kernel->sum_dtype == TW_F64 ||
         (kernel->signature.out.dtype == TW_F64 && kernel->sum_dtype == TW_I32);
}

const char *tw_result_type(const tw_kernel *kernel) {
  return tw_has_integer_epilogue(&kernel->signature) ? "long"
         : results_are_f64(kernel)                   ? "double"
                                                     : "float";
}

static tw_argument store_scalar(const tw_kernel *kernel, double value, uint64_t *storage) {
  scalar stored = {.i64 = 0};
  size_t size = sizeof stored;
  if (tw_has_integer_epilogue(&kernel->signature)) {
    stored.i64 = (int64_t)value;
  } else if (results_are_f64(kernel)) {
    stored.f64 = value;
  } else {
    stored.f32 = (float)value;
    size = sizeof stored.f32;
  }
  memcpy(storage, &stored, sizeof stored);
  return (tw_argument){size, storage};
}

static void store_head(const tw_kernel *kernel, const tw_kernel_sizes *sizes, double alpha,
                       double beta, tw_arguments *arguments) {
  memcpy(arguments->storage, sizes, sizeof *sizes);
  arguments->storage[NO_BUFFER_AT] = 0;
  arguments->list[0] = (tw_argument){sizeof *sizes, arguments->storage};
  arguments->list[1] = store_scalar(kernel, alpha, &arguments->storage[ALPHA_AT]);
  arguments->list[2] = store_scalar(kernel, beta, &arguments->storage[BETA_AT]);
  for (size_t nth = 3; nth < TW_MAX_ARGUMENTS; nth++)
    arguments->list[nth] = (tw_argument){sizeof(tw_buffer), &arguments->storage[NO_BUFFER_AT]};
  arguments->count = TW_MAX_ARGUMENTS;
}

static tw_kernel_strides matrix_strides(const tw_matrix *matrix) {
  return (tw_kernel_strides){matrix->offset, matrix->ld, matrix->batch_strides[0],
                             matrix->batch_strides[1]};
}

static tw_kernel_strides array_strides(const tw_array *array, uint64_t pitch) {
  return (tw_kernel_strides){array->offset, pitch, array->batch_strides[0],
                             array->batch_strides[1]};
}

static uint64_t scales_pitch(const tw_matrix *matrix, const tw_scaling *scaling, size_t rows,
                             size_t cols) {
  const bool col_major = matrix->layout == TW_COL_MAJOR;
  const uint32_t block = col_major ? scaling->block_rows : scaling->block_cols;
  return block ? tw_ceil_div(col_major ? rows : cols, block) : 1;
}

void tw_arguments_pack(const tw_kernel *kernel, const tw_geometry *geometry,
                       const tw_problem *problem, tw_arguments *arguments) {
  const bool swap = kernel->config.swap;
  const bool multiplies = problem->alpha != 0 && problem->k > 0;
  const tw_matrix *matrices[] = {&problem->a, &problem->b};
  const tw_scaling *scalings[] = {&problem->a_scaling, &problem->b_scaling};
  const uint64_t pitches[] = {
      scales_pitch(&problem->a, &problem->a_scaling, problem->m, problem->k),
      scales_pitch(&problem->b, &problem->b_scaling, problem->k, problem->n)};
  const tw_kernel_sizes sizes = {
      .m = (uint32_t)(swap ? problem->n : problem->m),
      .n = (uint32_t)(swap ? problem->m : problem->n),
      .k = multiplies ? (uint32_t)problem->k : 0,
      .outer_batches = (uint32_t)problem->batch[0],
      .inner_batches = (uint32_t)problem->batch[1],
      .block_m = geometry->block_m,
      .block_n = geometry->block_n,
      .whole_blocks = geometry->whole_blocks,
      .parts = geometry->parts,
      .part_k = multiplies ? geometry->part_k : 0,
      .reduce_ways = geometry->reduce_ways,
      .jobs = geometry->jobs,
      .skips_epilogue = geometry->skips_epilogue,
      .lhs = matrix_strides(matrices[swap]),
      .rhs = matrix_strides(matrices[!swap]),
      .c = matrix_strides(&problem->c),
      .out = matrix_strides(&problem->d),
      .bias = array_strides(&problem->bias, 0),
      .lhs_scales = array_strides(&scalings[swap]->scales, pitches[swap]),
      .lhs_zero_points = array_strides(&scalings[swap]->zero_points, pitches[swap]),
      .rhs_scales = array_strides(&scalings[!swap]->scales, pitches[!swap]),
      .rhs_zero_points = array_strides(&scalings[!swap]->zero_points, pitches[!swap]),
  };
  store_head(kernel, &sizes, multiplies ? problem->alpha : 0, problem->beta, arguments);
  const tw_buffer *buffers[] = {&matrices[swap]->buffer,
                                &matrices[!swap]->buffer,
                                &problem->c.buffer,
                                &problem->d.buffer,
                                &problem->workspace,
                                &problem->bias.buffer,
                                &scalings[swap]->scales.buffer,
                                &scalings[swap]->zero_points.buffer,
                                &scalings[!swap]->scales.buffer,
                                &scalings[!swap]->zero_points.buffer};
  for (size_t nth = 0; nth < TW_COUNT(buffers); nth++)
    arguments->list[3 + nth].value = buffers[nth];
}

void tw_arguments_empty(const tw_kernel *kernel, tw_arguments *arguments) {
  const tw_kernel_sizes sizes = {.m = 1,
                                 .n = 1,
                                 .outer_batches = 1,
                                 .inner_batches = 1,
                                 .block_m = 1,
                                 .block_n = 1,
                                 .parts = 1,
                                 .reduce_ways = 1};
  store_head(kernel, &sizes, 0, 0, arguments);
}
