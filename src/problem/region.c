#include "problem/region.h"

#include "base/numbers.h"
#include "platform/compiler.h"
#include "problem/annexes.h"
#include "problem/dtype.h"

static const struct {
  const char *name;
  size_t buffer_offset;
} ROLES[TW_OWN_ROLE_COUNT] = {
#define ROLE(field) \
  { #field, offsetof(tw_problem, field.buffer) }  // NOLINT(bugprone-macro-*)
    [TW_ROLE_A] = ROLE(a),
    [TW_ROLE_B] = ROLE(b),
    [TW_ROLE_C] = ROLE(c),
    [TW_ROLE_D] = ROLE(d),
    [TW_ROLE_BIAS] = ROLE(bias),
    [TW_ROLE_A_SCALES] = ROLE(a_scaling.scales),
    [TW_ROLE_A_ZERO_POINTS] = ROLE(a_scaling.zero_points),
    [TW_ROLE_B_SCALES] = ROLE(b_scaling.scales),
    [TW_ROLE_B_ZERO_POINTS] = ROLE(b_scaling.zero_points),
};

const char *tw_role_name(tw_role role) {
  return role < TW_OWN_ROLE_COUNT ? ROLES[role].name : tw_annex_role_name(role);
}

tw_buffer *tw_problem_buffer(tw_problem *problem, tw_role role) {
  return (tw_buffer *)((char *)problem + ROLES[role].buffer_offset);
}

_Static_assert(offsetof(tw_matrix, offset) - offsetof(tw_matrix, buffer) ==
                   offsetof(tw_array, offset) - offsetof(tw_array, buffer),
               "an offset lies equally far from its buffer in both");

size_t *tw_problem_offset(tw_problem *problem, tw_role role) {
  return (size_t *)((char *)tw_problem_buffer(problem, role) - offsetof(tw_matrix, buffer) +
                    offsetof(tw_matrix, offset));
}

static tw_region matrix_region(const tw_problem *problem, const tw_matrix *matrix, size_t rows,
                               size_t cols) {
  const tw_dtype_info *info = tw_dtype_info_of(matrix->dtype);
  const bool row_major = matrix->layout == TW_ROW_MAJOR;
  size_t along = row_major ? cols : rows;
  if (info->block_elements > 1) along = along / info->block_elements * info->block_bytes;
  return (tw_region){
      .buffer = matrix->buffer,
      .dtype = matrix->dtype,
      .offset = matrix->offset,
      .extents = {along, row_major ? rows : cols, problem->batch[0], problem->batch[1]},
      .strides = {1, matrix->ld, matrix->batch_strides[0], matrix->batch_strides[1]},
  };
}

static tw_region array_region(const tw_problem *problem, const tw_array *array, size_t along,
                              size_t across) {
  if (array->dtype == TW_DTYPE_DEFAULT) return (tw_region){0};
  return (tw_region){
      .buffer = array->buffer,
      .dtype = array->dtype,
      .offset = array->offset,
      .extents = {along, across, problem->batch[0], problem->batch[1]},
      .strides = {1, along, array->batch_strides[0], array->batch_strides[1]},
  };
}

static size_t block_count(size_t extent, uint32_t block) {
  return block ? tw_ceil_div(extent, block) : extent > 0;
}

static tw_region scaling_region(const tw_problem *problem, bool lhs, bool scales) {
  const tw_scaling *scaling = lhs ? &problem->a_scaling : &problem->b_scaling;
  const size_t rows = block_count(lhs ? problem->m : problem->k, scaling->block_rows);
  const size_t cols = block_count(lhs ? problem->k : problem->n, scaling->block_cols);
  const bool row_major = (lhs ? problem->a.layout : problem->b.layout) == TW_ROW_MAJOR;
  return array_region(problem, scales ? &scaling->scales : &scaling->zero_points,
                      row_major ? cols : rows, row_major ? rows : cols);
}

static tw_region argument_region(const tw_problem *problem, tw_role role) {
  const tw_epilogue_argument argument = tw_argument_at(problem, role - TW_ROLE_FIRST_ARGUMENT);
  if (!argument.array.dtype) return (tw_region){0};
  return matrix_region(problem, &argument.array,
                       argument.kind == TW_ARGUMENT_PER_COL ? 1 : problem->m,
                       argument.kind == TW_ARGUMENT_PER_ROW ? 1 : problem->n);
}

static tw_region annex_region(const tw_problem *problem, tw_role role) {
  if (role >= TW_ROLE_FIRST_ARGUMENT) return argument_region(problem, role);
  const tw_array array = tw_product_array(problem, role);
  return array_region(problem, &array, 1, 1);
}

static tw_region own_region(const tw_problem *problem, tw_role role) {
  switch (role) {
    case TW_ROLE_A:
      return matrix_region(problem, &problem->a, problem->m, problem->k);
    case TW_ROLE_B:
      return matrix_region(problem, &problem->b, problem->k, problem->n);
    case TW_ROLE_C:
      return matrix_region(problem, &problem->c, problem->m, problem->n);
    case TW_ROLE_D:
      return matrix_region(problem, &problem->d, problem->m, problem->n);
    case TW_ROLE_BIAS:
      return array_region(problem, &problem->bias,
                          problem->bias_axis == TW_BIAS_PER_ROW ? problem->m : problem->n, 1);
    default:
      return scaling_region(problem, role <= TW_ROLE_A_ZERO_POINTS,
                            role == TW_ROLE_A_SCALES || role == TW_ROLE_B_SCALES);
  }
}

const tw_index *tw_index_of(const tw_problem *problem, tw_role role) {
  const tw_indexing *indexing = problem->indexing;
  if (!indexing || role >= TW_OWN_ROLE_COUNT) return NULL;
  const bool follows_a = role == TW_ROLE_A || role == TW_ROLE_A_SCALES ||
                         role == TW_ROLE_A_ZERO_POINTS ||
                         (role == TW_ROLE_BIAS && problem->bias_axis == TW_BIAS_PER_ROW);
  const tw_index *index = role == TW_ROLE_C || role == TW_ROLE_D ? &indexing->out
                          : follows_a                            ? &indexing->a
                                                                 : &indexing->b;
  return tw_array_is_in_use(&index->indices) ? index : NULL;
}

tw_region tw_problem_region(const tw_problem *problem, tw_role role) {
  if (role >= TW_OWN_ROLE_COUNT) return annex_region(problem, role);
  tw_region region = own_region(problem, role);
  const tw_index *index = tw_index_of(problem, role);
  if (index && region.dtype) region.extents[2] = index->count;
  return region;
}

// The region of the corner that ends there has the same strides, and its extents are the distance.
size_t tw_region_distance(const tw_problem *problem, tw_role role, size_t row, size_t col) {
  if (role >= TW_ROLE_FIRST_ARGUMENT) {
    const tw_epilogue_argument argument = tw_argument_at(problem, role - TW_ROLE_FIRST_ARGUMENT);
    if (argument.kind == TW_ARGUMENT_PER_ROW) return row;
    if (argument.kind == TW_ARGUMENT_PER_COL) return col;
    const size_t ld = argument.array.ld;
    return argument.array.layout == TW_ROW_MAJOR ? row * ld + col : col * ld + row;
  }
  if (role >= TW_OWN_ROLE_COUNT) return 0;
  tw_problem corner = *problem;
  corner.m = problem->a_scaling.block_rows || role < TW_ROLE_A_SCALES ? row : 0;
  corner.n = problem->b_scaling.block_cols || role < TW_ROLE_A_SCALES ? col : 0;
  corner.k = 0;
  const tw_region before = tw_problem_region(&corner, role);
  if (role == TW_ROLE_BIAS) return before.extents[0];
  return before.extents[0] + before.extents[1] * tw_problem_region(problem, role).strides[1];
}

bool tw_region_end(const tw_region *region, size_t *end_byte) {
  const size_t *extents = region->extents;
  *end_byte = 0;
  if (!extents[0] || !extents[1] || !extents[2] || !extents[3]) return true;
  size_t end = 0;
  bool overflow = tw_sum_overflows(region->offset, extents[0], &end);
  for (int axis = 1; axis < 4; axis++) {
    size_t reach = 0;
    overflow |= tw_product_overflows(extents[axis] - 1, region->strides[axis], &reach);
    overflow |= tw_sum_overflows(end, reach, &end);
  }
  overflow |= tw_product_overflows(end, tw_dtype_unit_bytes(region->dtype), end_byte);
  return !overflow && *end_byte <= PTRDIFF_MAX;
}

size_t tw_region_slice(const tw_region *region, size_t nth) {
  const size_t matrix = nth / region->extents[1];
  return region->offset + nth % region->extents[1] * region->strides[1] +
         matrix / region->extents[3] * region->strides[2] +
         matrix % region->extents[3] * region->strides[3];
}

tw_region tw_region_in_parts(tw_region region) {
  if (!tw_dtype_is_complex(region.dtype)) return region;
  region.dtype = tw_part_dtype(region.dtype);
  region.offset *= 2;
  region.extents[0] *= 2;
  for (int axis = 1; axis < 4; axis++) region.strides[axis] *= 2;
  return region;
}

static bool is_empty(const tw_problem *problem) {
  return !problem->m || !problem->n || !problem->batch[0] || !problem->batch[1];
}

static bool has_product(const tw_problem *problem) {
  return tw_has_alpha(problem) && problem->k > 0;
}

static bool is_touched(const tw_problem *problem, tw_role role) {
  if (role == TW_ROLE_C) return tw_has_beta(problem);
  return role == TW_ROLE_D || role == TW_ROLE_BIAS || role >= TW_OWN_ROLE_COUNT ||
         has_product(problem);
}

static tw_span span_of(const tw_problem *problem, tw_role role) {
  const tw_region region = tw_problem_region(problem, role);
  tw_span span = {.buffer = region.buffer};
  if (!is_empty(problem) && is_touched(problem, role)) tw_region_end(&region, &span.end_byte);
  if (span.end_byte) span.begin_byte = region.offset * tw_dtype_unit_bytes(region.dtype);
  return span;
}

// On the path of every call: unrolled and inlined, it skips an unused role in a few instructions.
TW_INLINE_ALL_CALLS tw_role tw_problem_spans(const tw_problem *problem,
                                             tw_span spans[TW_ROLE_COUNT]) {
#pragma GCC unroll 16
  for (tw_role role = 0; role < TW_OWN_ROLE_COUNT; role++) spans[role] = span_of(problem, role);
  if (!tw_has_annexes(problem)) return TW_OWN_ROLE_COUNT;
  for (tw_role role = TW_OWN_ROLE_COUNT; role < TW_ROLE_COUNT; role++)
    spans[role] = span_of(problem, role);
  return TW_ROLE_COUNT;
}

bool tw_problem_is_in_place(const tw_problem *problem) {
  const tw_matrix *c = &problem->c;
  const tw_matrix *d = &problem->d;
  return c->buffer == d->buffer && c->offset == d->offset && c->ld == d->ld &&
         c->dtype == d->dtype && c->batch_strides[0] == d->batch_strides[0] &&
         c->batch_strides[1] == d->batch_strides[1];
}

bool tw_problem_is_noop(const tw_problem *problem) {
  return is_empty(problem) ||
         (!has_product(problem) && problem->beta == 1 && problem->beta_imaginary == 0 &&
          problem->bias_axis == TW_BIAS_NONE && problem->activation == TW_ACTIVATION_NONE &&
          !problem->epilogue_source && !tw_product_array(problem, TW_ROLE_BETAS).dtype &&
          tw_problem_is_in_place(problem));
}
