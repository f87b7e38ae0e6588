// Puts a problem into the kernel's own terms: this is where the operands are swapped.
#include "generate/launch.h"

#include <string.h>

#include "base/numbers.h"
#include "generate/sizes.h"
#include "problem/annexes.h"
#include "slots/pack.h"

_Static_assert(sizeof(((tw_arguments *)0)->sizes) >=
                   sizeof(tw_kernel_sizes) + TW_MAX_EXTRAS * sizeof(uint64_t),
               "room for the sizes");

static bool results_are_integers(const tw_kernel *kernel) {
  return kernel->sum_dtype == TW_I32 && tw_has_integer_epilogue(&kernel->signature);
}

bool tw_results_are_f64(const tw_kernel *kernel) {
  return kernel->sum_dtype == TW_F64 ||
         (kernel->signature.out.dtype == TW_F64 && kernel->sum_dtype == TW_I32);
}

const char *tw_result_type(const tw_kernel *kernel) {
  return results_are_integers(kernel) ? "long" : tw_results_are_f64(kernel) ? "double" : "float";
}

const char *tw_argument_name(size_t nth) {
  static const char *const NAMES[TW_MAX_EPILOGUE_ARGUMENTS] = {
      "array0", "array1", "array2", "array3", "array4", "array5", "array6", "array7"};
  return NAMES[nth];
}

uint32_t tw_extras_before(const tw_kernel *kernel, size_t argument) {
  uint32_t count = tw_is_indexed(&kernel->signature) ? TW_INDEXED_EXTRAS : 0;
  for (size_t nth = 0; nth < argument; nth++) count += !kernel->signature.arguments[nth].dtype;
  return count;
}

static size_t add_annex_parameters(const tw_kernel *kernel, tw_parameter *parameters) {
  const tw_signature *own = &kernel->own_signature;
  size_t count = 0;
  if (tw_is_grouped(own)) parameters[count++] = (tw_parameter){"ends", TW_ROLE_ENDS};
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    if (own->operands[side].picking != TW_PICKED_BY_INDEX) continue;
    parameters[count++] = (tw_parameter){side ? "rhs_indices" : "lhs_indices",
                                         TW_ROLE_A_INDICES + (side != kernel->config.swap)};
  }
  if (own->out.picking) parameters[count++] = (tw_parameter){"out_indices", TW_ROLE_OUT_INDICES};
  if (own->has_alphas) parameters[count++] = (tw_parameter){"alphas", TW_ROLE_ALPHAS};
  if (own->has_betas) parameters[count++] = (tw_parameter){"betas", TW_ROLE_BETAS};
  for (size_t nth = 0; nth < own->argument_count; nth++) {
    if (own->arguments[nth].dtype)
      parameters[count++] = (tw_parameter){tw_argument_name(nth), TW_ROLE_FIRST_ARGUMENT + nth};
  }
  return count;
}

size_t tw_parameters_of(const tw_kernel *kernel, tw_parameter parameters[TW_MAX_PARAMETERS]) {
  static const char *const NAMES[2][3] = {{"lhs_scales", "lhs_zero_points", "lhs_source"},
                                          {"rhs_scales", "rhs_zero_points", "rhs_source"}};
  const bool swap = kernel->config.swap;
  size_t count = 0;
  parameters[count++] = (tw_parameter){"out", TW_ROLE_D};
  parameters[count++] =
      (tw_parameter){"lhs", swap ? TW_ROLE_B : TW_ROLE_A, kernel->own.operands[TW_LHS].pack};
  parameters[count++] =
      (tw_parameter){"rhs", swap ? TW_ROLE_A : TW_ROLE_B, kernel->own.operands[TW_RHS].pack};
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
    if (kernel->own.operands[side].pack)
      parameters[count++] = (tw_parameter){NAMES[side][2], is_a ? TW_ROLE_A : TW_ROLE_B};
  }
  count += add_annex_parameters(kernel, parameters + count);
  if (kernel->own.split_k || tw_kernel_uses_tensor_maps(kernel) || tw_has_pack(&kernel->own))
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
  } else if (tw_results_are_f64(kernel)) {
    stored.f64 = value;
  } else {
    stored.f32 = (float)value;
    size = sizeof stored.f32;
  }
  memcpy(storage, &stored, sizeof stored);
  return (tw_argument){size, storage};
}

static tw_kernel_strides strides_in_panel(const tw_kernel *kernel, const tw_panel *panel,
                                          const tw_problem *problem, tw_role role,
                                          tw_buffer *buffer) {
  tw_region region = tw_problem_region(problem, role);
  *buffer = region.buffer;
  const uint32_t *first = panel->first;
  const bool swap = kernel->config.swap;
  region.offset +=
      first[TW_OUTER_BATCH] * region.strides[2] + first[TW_INNER_BATCH] * region.strides[3];
  if (first[TW_ROWS] || first[TW_COLS]) {
    const tw_doubling doubling = tw_doubling_in(&kernel->signature);
    region.offset += tw_region_distance(problem, role, first[swap ? TW_COLS : TW_ROWS] / doubling.m,
                                        first[swap ? TW_ROWS : TW_COLS] / doubling.n);
  }
  if (kernel->signature.out.form) region = tw_region_in_parts(region);
  return (tw_kernel_strides){region.offset, region.strides[1], region.strides[2],
                             region.strides[3]};
}

static uint32_t depth_of(const tw_kernel *kernel, const tw_problem *problem) {
  return (uint32_t)problem->k * tw_doubling_in(&kernel->signature).k;
}

static tw_kernel_strides strides_of_copy(const tw_kernel *kernel, const tw_geometry *geometry,
                                         const tw_problem *problem, tw_role role) {
  const tw_side side = (role == TW_ROLE_B) != kernel->config.swap;
  const tw_operand *operand = &kernel->operands[side];
  const uint32_t *size = geometry->panel.size;
  const size_t *strides = (role == TW_ROLE_A ? &problem->a : &problem->b)->batch_strides;
  const tw_packed_shape shape =
      tw_packed_shape_of(operand, size[TW_ROWS + side], depth_of(kernel, problem));
  const uint64_t matrix = shape.slices * shape.pitch;
  return (tw_kernel_strides){
      geometry->packed_at[side] / tw_element_bytes(operand->global.dtype), shape.pitch,
      strides[0] ? matrix * (strides[1] ? size[TW_INNER_BATCH] : 1) : 0, strides[1] ? matrix : 0};
}

static void store_extras(const tw_kernel *kernel, const tw_panel *panel, const tw_problem *problem,
                         uint64_t *extras) {
  const tw_signature *signature = &kernel->signature;
  const bool swap = kernel->config.swap;
  const tw_role indexed[] = {swap ? TW_ROLE_B : TW_ROLE_A, swap ? TW_ROLE_A : TW_ROLE_B, TW_ROLE_D};
  for (size_t nth = 0; tw_is_indexed(signature) && nth < TW_INDEXED_EXTRAS; nth++)
    *extras++ = tw_problem_region(problem, indexed[nth]).extents[2];
  if (signature->out.form) *extras++ = tw_expanded_signs(problem);
  const double parts[TW_PAIR_EXTRAS] = {problem->alpha, problem->alpha_imaginary, problem->beta,
                                        problem->beta_imaginary};
  for (size_t nth = 0; signature->needs_pairs && nth < TW_PAIR_EXTRAS; nth++)
    (void)store_scalar(kernel, parts[nth], extras++);
  for (size_t nth = 0; nth < signature->argument_count; nth++) {
    const tw_argument_kind kind = signature->arguments[nth].kind;
    if (kind == TW_ARGUMENT_SCALAR) {
      (void)store_scalar(kernel, tw_argument_at(problem, nth).scalar, extras++);
    } else if (kind == TW_ARGUMENT_BATCH_INDEX) {
      const uint32_t inner = (uint32_t)problem->batch[1];
      const uint32_t pair[2] = {panel->first[TW_OUTER_BATCH] * inner + panel->first[TW_INNER_BATCH],
                                inner};
      memcpy(extras++, pair, sizeof pair);
    }
  }
}

// Some drivers refuse NULL, so `spare` stands in for each buffer that the launch does not touch.
static void store(const tw_kernel *kernel, const tw_geometry *geometry, tw_kernel_sizes *sizes,
                  const tw_problem *problem, tw_buffer spare, double alpha, double beta,
                  tw_arguments *arguments) {
  tw_parameter parameters[TW_MAX_PARAMETERS];
  const size_t count = tw_parameters_of(kernel, parameters);
  size_t inputs = 0;
  for (size_t nth = 0; nth < count; nth++) {
    const tw_role role = parameters[nth].role;
    tw_buffer buffer = problem ? problem->workspace : NULL;
    if (role != TW_ROLE_COUNT) {
      tw_kernel_strides *strides = nth ? &sizes->inputs[inputs++] : &sizes->out;
      if (problem && parameters[nth].is_copy) {
        *strides = strides_of_copy(kernel, geometry, problem, role);
      } else if (problem) {
        *strides = strides_in_panel(kernel, &geometry->panel, problem, role, &buffer);
      }
    }
    arguments->buffers[nth] = buffer ? buffer : spare;
    arguments->list[TW_FIRST_BUFFER_ARGUMENT + nth] =
        (tw_argument){sizeof(tw_buffer), &arguments->buffers[nth]};
  }
  const size_t size = offsetof(tw_kernel_sizes, inputs) + inputs * sizeof(tw_kernel_strides);
  memcpy(arguments->sizes, sizes, size);
  uint64_t *extras = arguments->sizes + size / sizeof *extras;
  const size_t extra_bytes = tw_extra_count(kernel) * sizeof *extras;
  memset(extras, 0, extra_bytes);
  if (problem && extra_bytes) store_extras(kernel, &geometry->panel, problem, extras);
  arguments->list[0] = (tw_argument){size + extra_bytes, arguments->sizes};
  arguments->list[1] = store_scalar(kernel, alpha, &arguments->alpha);
  arguments->list[2] = store_scalar(kernel, beta, &arguments->beta);
  arguments->count = TW_FIRST_BUFFER_ARGUMENT + count;
}

void tw_arguments_of(const tw_kernel *kernel, const tw_geometry *geometry,
                     const tw_problem *problem, tw_arguments *arguments) {
  const tw_panel *panel = &geometry->panel;
  const bool multiplies = tw_has_alpha(problem) && problem->k > 0;
  tw_kernel_sizes sizes = {
      .m = panel->size[TW_ROWS],
      .n = panel->size[TW_COLS],
      .k = multiplies ? depth_of(kernel, problem) : 0,
      .outer_batches = panel->size[TW_OUTER_BATCH],
      .inner_batches = panel->size[TW_INNER_BATCH],
      .block_m = geometry->block_m,
      .block_n = geometry->block_n,
      .jobs = geometry->jobs,
      .band = geometry->band,
      .lhs_squares = geometry->squares[TW_LHS],
      .whole_blocks = geometry->whole_blocks,
      .parts = geometry->parts,
      .part_k = multiplies ? geometry->part_k : 0,
      .reduce_ways = geometry->reduce_ways,
      .skips_epilogue = geometry->skips_epilogue,
      .first_row = panel->first[TW_ROWS],
      .first_col = panel->first[TW_COLS],
      .streams = geometry->streams,
  };
  if (problem->groups) {
    *(kernel->config.swap ? &sizes.n : &sizes.m) =
        (uint32_t)problem->m * tw_doubling_in(&kernel->signature).m;
    sizes.outer_batches = (uint32_t)problem->batch[0];
  }
  // Complex scalars are among the extras, and these then only say which of them are 0.
  const bool are_flags = kernel->signature.needs_pairs;
  const double alpha = are_flags ? 1 : problem->alpha;
  store(kernel, geometry, &sizes, problem, problem->d.buffer, multiplies ? alpha : 0,
        are_flags ? tw_has_beta(problem) : problem->beta, arguments);
}

void tw_arguments_empty(const tw_kernel *kernel, tw_buffer spare, tw_arguments *arguments) {
  tw_kernel_sizes sizes = {.m = 1,
                           .n = 1,
                           .outer_batches = 1,
                           .inner_batches = 1,
                           .block_m = 1,
                           .block_n = 1,
                           .band = 1,
                           .parts = 1,
                           .reduce_ways = 1};
  store(kernel, NULL, &sizes, NULL, spare, 0, 0, arguments);
}

size_t tw_argument_bytes(const tw_kernel *kernel) {
  tw_arguments arguments;
  tw_arguments_empty(kernel, NULL, &arguments);
  size_t bytes = (arguments.count - TW_FIRST_BUFFER_ARGUMENT) * sizeof(uint64_t);
  for (size_t nth = 0; nth < TW_FIRST_BUFFER_ARGUMENT; nth++) bytes += arguments.list[nth].size;
  return bytes;
}
