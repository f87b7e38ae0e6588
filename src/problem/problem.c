#include "problem/problem.h"

#include <string.h>

#include "base/numbers.h"
#include "base/sized_struct.h"
#include "problem/annex_checks.h"
#include "problem/annexes.h"
#include "problem/complex.h"
#include "problem/field_checks.h"
#include "problem/workload.h"

enum { FIRST_STRUCT_SIZE = offsetof(tw_problem, workspace) + sizeof(tw_buffer) };

static tw_status copy_in(const tw_problem *given, tw_problem *problem, tw_error *error) {
  if (!given) return REFUSE("the problem is NULL");
  tw_problem copy;  // since the two may be one
  TW_TRY(tw_sized_struct_read("tw_problem", given, FIRST_STRUCT_SIZE, &copy, sizeof copy, error));
  *problem = copy;
  problem->struct_size = sizeof *problem;
  return TW_OK;
}

static tw_status resolve_sizes(tw_problem *problem, tw_error *error) {
  TW_TRY(tw_check_extent("m", problem->m, error));
  TW_TRY(tw_check_extent("n", problem->n, error));
  TW_TRY(tw_check_extent("k", problem->k, error));
  TW_TRY(tw_check_enum("problem", "batch_rank", problem->batch_rank, 2, error));
  for (uint32_t axis = problem->batch_rank; axis < 2; axis++) {
    if (problem->batch[axis] > 1) {
      return REFUSE("batch[%u] is %zu, but batch_rank is %u; set batch_rank to %u", axis,
                    problem->batch[axis], problem->batch_rank, axis + 1);
    }
    problem->batch[axis] = 1;
  }
  problem->batch_rank = 2;
  TW_TRY(tw_check_extent("batch[0]", problem->batch[0], error));
  TW_TRY(tw_check_extent("batch[1]", problem->batch[1], error));
  if ((uint64_t)problem->batch[0] * problem->batch[1] <= TW_MAX_EXTENT) return TW_OK;
  return REFUSE("the batch of %zu x %zu is above the limit of %u matrices", problem->batch[0],
                problem->batch[1], TW_MAX_EXTENT);
}

static tw_status resolve_dtype(tw_role role, tw_dtype *dtype, tw_dtype fallback, tw_dtype_use use,
                               tw_error *error) {
  if (*dtype == TW_DTYPE_DEFAULT) *dtype = fallback;
  return tw_check_dtype(role, *dtype, use, error);
}

static void drop_unused_strides(const tw_problem *problem, tw_role role, size_t strides[2]) {
  const tw_index *index = tw_index_of(problem, role);
  if ((index ? index->count : problem->batch[0]) == 1) strides[0] = 0;
  if (problem->batch[1] == 1) strides[1] = 0;
}

static tw_status check_packing(const tw_problem *problem, tw_role role, const tw_matrix *matrix,
                               tw_error *error) {
  const tw_dtype_info *info = tw_dtype_info_of(matrix->dtype);
  const char *name = tw_role_name(role);
  const bool lhs = role == TW_ROLE_A;
  const bool along_k = matrix->layout == (lhs ? TW_ROW_MAJOR : TW_COL_MAJOR);
  if (info->kind == TW_KIND_BLOCK && !along_k) {
    return REFUSE("%s blocks run along k, so %s.layout must be %s", info->name, name,
                  lhs ? "TW_ROW_MAJOR" : "TW_COL_MAJOR");
  }
  const char *outer_name = lhs ? "m" : "n";
  const size_t outer = lhs ? problem->m : problem->n;
  const size_t extent = along_k ? problem->k : outer;
  if (extent % info->block_elements != 0) {
    return REFUSE("%s is %zu, but %s is %s, which comes in whole blocks of %u",
                  along_k ? "k" : outer_name, extent, name, info->name, info->block_elements);
  }
  // A block of an even size holds f16 scales.
  const size_t steps =
      matrix->offset | matrix->ld | matrix->batch_strides[0] | matrix->batch_strides[1];
  if (info->block_bytes % 2 != 0 || steps % 2 == 0) return TW_OK;
  return REFUSE(
      "%s blocks start at even bytes, but %s has offset %zu, ld %zu, batch strides %zu and %zu",
      info->name, name, matrix->offset, matrix->ld, matrix->batch_strides[0],
      matrix->batch_strides[1]);
}

static tw_status resolve_matrix(const tw_problem *problem, tw_role role, tw_matrix *matrix,
                                tw_dtype fallback, tw_error *error) {
  const char *name = tw_role_name(role);
  TW_TRY(resolve_dtype(role, &matrix->dtype, fallback,
                       role <= TW_ROLE_B ? TW_USE_INPUT : TW_USE_OUTPUT, error));
  TW_TRY(tw_check_enum(name, "layout", matrix->layout, TW_COL_MAJOR, error));
  drop_unused_strides(problem, role, matrix->batch_strides);
  if (tw_dtype_is_packed(matrix->dtype)) TW_TRY(check_packing(problem, role, matrix, error));
  tw_region region = tw_problem_region(problem, role);
  if (matrix->ld == 0) matrix->ld = region.strides[1] = region.extents[0];
  TW_TRY(tw_check_ld(role, &region, matrix->layout, error));
  return tw_check_end(role, &region, error);
}

static tw_status resolve_array(const tw_problem *problem, tw_role role, tw_array *array,
                               tw_dtype fallback, tw_dtype_use use, tw_error *error) {
  TW_TRY(resolve_dtype(role, &array->dtype, fallback, use, error));
  drop_unused_strides(problem, role, array->batch_strides);
  const tw_region region = tw_problem_region(problem, role);
  return tw_check_end(role, &region, error);
}

static bool is_scaled(const tw_scaling *scaling) {
  return tw_array_is_in_use(&scaling->scales) || tw_array_is_in_use(&scaling->zero_points);
}

static tw_status resolve_scaling(tw_problem *problem, bool lhs, tw_error *error) {
  tw_scaling *scaling = lhs ? &problem->a_scaling : &problem->b_scaling;
  if (!tw_array_is_in_use(&scaling->scales)) scaling->scales = (tw_array){0};
  if (!tw_array_is_in_use(&scaling->zero_points)) scaling->zero_points = (tw_array){0};
  if (!is_scaled(scaling)) {
    scaling->block_rows = scaling->block_cols = 0;
    return TW_OK;
  }
  const char *name = lhs ? "a" : "b";
  const tw_dtype dtype = lhs ? problem->a.dtype : problem->b.dtype;
  if (tw_dtype_info_of(dtype)->kind == TW_KIND_BLOCK) {
    return REFUSE("%s_scaling is set, but %s blocks carry their own scales", name,
                  tw_name_of(dtype));
  }
  for (int nth = 0; nth < 2; nth++) {
    const tw_dtype each = nth ? problem->b.dtype : problem->a.dtype;
    if (each != TW_F64 && !tw_dtype_is_complex(each)) continue;
    return REFUSE("%s_scaling is set, but a product in %s takes no scaling", name,
                  tw_name_of(each));
  }
  const uint32_t block_k = lhs ? scaling->block_cols : scaling->block_rows;
  if (block_k && problem->k % block_k != 0) {
    return REFUSE("k is %zu, but %s_scaling comes in whole blocks of %u", problem->k, name,
                  block_k);
  }
  if (tw_array_is_in_use(&scaling->scales)) {
    TW_TRY(resolve_array(problem, lhs ? TW_ROLE_A_SCALES : TW_ROLE_B_SCALES, &scaling->scales,
                         TW_F32, TW_USE_SCALE, error));
  }
  if (!tw_array_is_in_use(&scaling->zero_points)) return TW_OK;
  return resolve_array(problem, lhs ? TW_ROLE_A_ZERO_POINTS : TW_ROLE_B_ZERO_POINTS,
                       &scaling->zero_points, TW_F32, TW_USE_ZERO_POINT, error);
}

// No two results may share an element. That holds if, taken by rising stride, each axis steps over
// all that the ones before it cover, which allows heads that interleave within a row.
static tw_status check_no_race(const tw_problem *problem, const char *name, tw_error *error) {
  static const char *const FIELDS[] = {"", "ld", "batch_strides[0]", "batch_strides[1]"};
  tw_region out = tw_problem_region(problem, TW_ROLE_D);
  if (!out.extents[0] || !out.extents[1] || !out.extents[2] || !out.extents[3]) return TW_OK;
  // Groups have rows of their own, and only the device can see indices.
  if (problem->groups || tw_index_of(problem, TW_ROLE_D)) out.extents[2] = 1;
  for (size_t covered = out.extents[0];;) {
    int next = 0;
    for (int axis = 1; axis < 4; axis++) {
      if (out.extents[axis] > 1 && (!next || out.strides[axis] < out.strides[next])) next = axis;
    }
    if (!next) return TW_OK;
    if (out.strides[next] < covered) {
      return REFUSE("results would overlap and race: %s.%s is %zu, but must step over %zu elements",
                    name, FIELDS[next], out.strides[next], covered);
    }
    covered += (out.extents[next] - 1) * out.strides[next];
    out.extents[next] = 1;
  }
}

static tw_dtype default_output(const tw_problem *problem) {
  if (tw_dtype_serves(problem->dtype, TW_USE_DEFAULT_OUTPUT)) return problem->dtype;
  const bool integers = problem->a.dtype == TW_I8 && problem->b.dtype == TW_I8 &&
                        !is_scaled(&problem->a_scaling) && !is_scaled(&problem->b_scaling);
  return integers ? TW_I32 : TW_F32;
}

static tw_status resolve_outputs(tw_problem *problem, tw_error *error) {
  const tw_dtype fallback = default_output(problem);
  TW_TRY(resolve_matrix(problem, TW_ROLE_C, &problem->c, fallback, error));
  tw_matrix *d = &problem->d;
  if (!d->buffer && !d->dtype) {
    if (d->offset || d->ld || d->batch_strides[0] || d->batch_strides[1]) {
      return REFUSE("d has an offset or a stride, but neither a buffer nor a dtype");
    }
    *d = problem->c;
    return check_no_race(problem, "c", error);
  }
  if (d->layout != TW_ROW_MAJOR && d->layout != problem->c.layout) {
    return REFUSE("d.layout differs from c.layout, which sets the layout of both");
  }
  d->layout = problem->c.layout;
  TW_TRY(resolve_matrix(problem, TW_ROLE_D, d, fallback, error));
  return check_no_race(problem, "d", error);
}

static tw_status resolve_epilogue(tw_problem *problem, tw_error *error) {
  TW_TRY(tw_check_enum("problem", "activation", problem->activation, TW_SILU, error));
  TW_TRY(tw_check_enum("problem", "bias_axis", problem->bias_axis, TW_BIAS_PER_COL, error));
  const char *source = problem->epilogue_source;
  if (source && strnlen(source, TW_MAX_EPILOGUE_BYTES + 1) > TW_MAX_EPILOGUE_BYTES) {
    return REFUSE("epilogue_source is longer than the limit of %u bytes", TW_MAX_EPILOGUE_BYTES);
  }
  if (problem->bias_axis != TW_BIAS_NONE) {
    return resolve_array(problem, TW_ROLE_BIAS, &problem->bias, problem->d.dtype, TW_USE_OUTPUT,
                         error);
  }
  if (tw_array_is_in_use(&problem->bias)) {
    return REFUSE("bias is set, but bias_axis is not; use TW_BIAS_PER_ROW or TW_BIAS_PER_COL");
  }
  problem->bias = (tw_array){0};
  return TW_OK;
}

static tw_status check_whole(const char *name, double value, tw_error *error) {
  if (tw_is_whole_i32(value)) return TW_OK;
  return REFUSE(
      "%s is %.17g, but an i32 result needs a whole number that fits in i32; use an f32 result",
      name, value);
}

static tw_status check_arithmetic(const tw_problem *problem, tw_error *error) {
  const tw_dtype dtypes[] = {problem->a.dtype, problem->b.dtype, problem->c.dtype, problem->d.dtype,
                             problem->bias.dtype};
  bool has_f64 = false;
  for (tw_role role = 0; role < TW_COUNT(dtypes); role++) has_f64 |= dtypes[role] == TW_F64;
  for (tw_role role = 0; has_f64 && role < TW_COUNT(dtypes); role++) {
    if (!dtypes[role] || tw_dtype_serves(dtypes[role], TW_USE_BESIDE_F64)) continue;
    return REFUSE("%s is %s, but f64 mixes only with f64 and f32", tw_role_name(role),
                  tw_name_of(dtypes[role]));
  }
  if (problem->a.dtype != TW_I8) return TW_OK;
  const tw_signature signature = tw_workload_of(problem).signature;
  if (tw_sum_dtype(&signature) == TW_I32 && problem->k > TW_MAX_INTEGER_K) {
    return REFUSE("k is %zu, but a sum of more than %u products of i8 can overflow i32", problem->k,
                  TW_MAX_INTEGER_K);
  }
  if (!tw_has_integer_epilogue(&signature)) return TW_OK;
  TW_TRY(check_whole("alpha", problem->alpha, error));
  return check_whole("beta", problem->beta, error);
}

tw_status tw_problem_resolve(const tw_problem *given, tw_problem *resolved, tw_error *error) {
  TW_TRY(copy_in(given, resolved, error));
  TW_TRY(tw_check_enum("problem", "dtype", resolved->dtype, TW_DTYPE_COUNT - 1, error));
  TW_TRY(tw_check_enum("problem", "precision", resolved->precision, TW_PRECISION_I8, error));
  if (resolved->dtype == TW_DTYPE_DEFAULT) resolved->dtype = TW_F32;
  TW_TRY(resolve_sizes(resolved, error));
  if (tw_has_annexes(resolved)) TW_TRY(tw_check_annex_sizes(resolved, error));
  TW_TRY(resolve_matrix(resolved, TW_ROLE_A, &resolved->a, resolved->dtype, error));
  TW_TRY(resolve_matrix(resolved, TW_ROLE_B, &resolved->b, resolved->dtype, error));
  TW_TRY(resolve_scaling(resolved, true, error));
  TW_TRY(resolve_scaling(resolved, false, error));
  TW_TRY(resolve_outputs(resolved, error));
  TW_TRY(resolve_epilogue(resolved, error));
  TW_TRY(tw_check_complex(resolved, error));
  if (tw_has_annexes(resolved)) TW_TRY(tw_resolve_annexes(resolved, error));
  return check_arithmetic(resolved, error);
}
