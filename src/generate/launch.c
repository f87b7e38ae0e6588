// Puts a problem into the kernel's own terms: this is where the operands are swapped.
#include "generate/launch.h"

#include <string.h>

#include "base/numbers.h"
#include "generate/sizes.h"

_Static_assert(sizeof(((tw_arguments *)0)->sizes) >= sizeof(tw_kernel_sizes), "room for the sizes");

static bool results_are_integers(const tw_kernel *kernel) {
  return kernel->sum_dtype == TW_I32 && tw_has_integer_epilogue(&kernel->signature);
}

static bool results_are_f64(const tw_kernel *kernel) {
  return kernel->sum_dtype == TW_F64 ||
         (kernel->signature.out.dtype == TW_F64 && kernel->sum_dtype == TW_I32);
}

const char *tw_result_type(const tw_kernel *kernel) {
  return results_are_integers(kernel) ? "long" : results_are_f64(kernel) ? "double" : "float";
}

size_t tw_parameters_of(const tw_kernel *kernel, tw_parameter parameters[TW_ROLE_COUNT + 1]) {
  static const char *const NAMES[2][2] = {{"lhs_scales", "lhs_zero_points"},
                                          {"rhs_scales", "rhs_zero_points"}};
  const bool swap = kernel->config.swap;
  size_t count = 0;
  parameters[count++] = (tw_parameter){"out", TW_ROLE_D};
  parameters[count++] = (tw_parameter){"lhs", swap ? TW_ROLE_B : TW_ROLE_A};
  parameters[count++] = (tw_parameter){"rhs", swap ? TW_ROLE_A : TW_ROLE_B};
  parameters[count++] = (tw_parameter){"c", TW_ROLE_C};
  if (kernel->signature.bias_axis) parameters[count++] = (tw_parameter){"bias", TW_ROLE_BIAS};
  for (int side = 0; side < 2; side++) {
    const tw_operand_class *global = &kernel->operands[side].global;
    const bool is_a = side == swap;
    if (global->scale_dtype)
      parameters[count++] =
          (tw_parameter){NAMES[side][0], is_a ? TW_ROLE_A_SCALES : TW_ROLE_B_SCALES};
    if (global->zero_point_dtype)
      parameters[count++] =
          (tw_parameter){NAMES[side][1], is_a ? TW_ROLE_A_ZERO_POINTS : TW_ROLE_B_ZERO_POINTS};
  }
  if (kernel->own.split_k || tw_kernel_uses_tensor_maps(kernel))
    parameters[count++] = (tw_parameter){"workspace", TW_ROLE_COUNT};
  return count;
}

static tw_argument store_scalar(const tw_kernel *kernel, double value, uint64_t *storage) {
  union {
    float f32;
    double f64;
    int64_t i64;
  } stored = {.i64 = 0};
  size_t size = sizeof stored;
  if (results_are_integers(kernel)) {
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

// With no problem, every buffer is NULL.
static void store(const tw_kernel *kernel, tw_kernel_sizes *sizes, const tw_problem *problem,
                  double alpha, double beta, tw_arguments *arguments) {
  tw_parameter parameters[TW_ROLE_COUNT + 1];
  const size_t count = tw_parameters_of(kernel, parameters);
  size_t inputs = 0;
  for (size_t nth = 0; nth < count; nth++) {
    tw_buffer buffer = problem ? problem->workspace : NULL;
    if (parameters[nth].role != TW_ROLE_COUNT) {
      const tw_region region =
          problem ? tw_problem_region(problem, parameters[nth].role) : (tw_region){0};
      *(nth ? &sizes->inputs[inputs++] : &sizes->out) = (tw_kernel_strides){
          region.offset, region.strides[1], region.strides[2], region.strides[3]};
      buffer = region.buffer;
    }
    arguments->buffers[nth] = buffer;
    arguments->list[TW_FIRST_BUFFER_ARGUMENT + nth] =
        (tw_argument){sizeof(tw_buffer), &arguments->buffers[nth]};
  }
  const size_t size = offsetof(tw_kernel_sizes, inputs) + inputs * sizeof(tw_kernel_strides);
  arguments->list[0] = (tw_argument){size, memcpy(arguments->sizes, sizes, size)};
  arguments->list[1] = store_scalar(kernel, alpha, &arguments->alpha);
  arguments->list[2] = store_scalar(kernel, beta, &arguments->beta);
  arguments->count = TW_FIRST_BUFFER_ARGUMENT + count;
}

void tw_arguments_pack(const tw_kernel *kernel, const tw_geometry *geometry,
                       const tw_problem *problem, tw_arguments *arguments) {
  const bool swap = kernel->config.swap;
  const bool multiplies = problem->alpha != 0 && problem->k > 0;
  tw_kernel_sizes sizes = {
      .m = (uint32_t)(swap ? problem->n : problem->m),
      .n = (uint32_t)(swap ? problem->m : problem->n),
      .k = multiplies ? (uint32_t)problem->k : 0,
      .outer_batches = (uint32_t)problem->batch[0],
      .inner_batches = (uint32_t)problem->batch[1],
      .block_m = geometry->block_m,
      .block_n = geometry->block_n,
      .jobs = geometry->jobs,
      .whole_blocks = geometry->whole_blocks,
      .parts = geometry->parts,
      .part_k = multiplies ? geometry->part_k : 0,
      .reduce_ways = geometry->reduce_ways,
      .skips_epilogue = geometry->skips_epilogue,
  };
  store(kernel, &sizes, problem, multiplies ? problem->alpha : 0, problem->beta, arguments);
}

void tw_arguments_empty(const tw_kernel *kernel, tw_arguments *arguments) {
  tw_kernel_sizes sizes = {.m = 1,
                           .n = 1,
                           .outer_batches = 1,
                           .inner_batches = 1,
                           .block_m = 1,
                           .block_n = 1,
                           .parts = 1,
                           .reduce_ways = 1};
  store(kernel, &sizes, NULL, 0, 0, arguments);
}
