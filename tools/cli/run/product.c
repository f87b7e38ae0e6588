#include "run/product.h"

#include "common/fail.h"
#include "common/numbers.h"

// An array's extent, counting axes from the last; 1 before its first, as broadcasting has it.
static size_t extent_from_end(const npy_array *array, size_t nth) {
  return nth < array->shape.rank ? array->shape.extents[array->shape.rank - 1 - nth] : 1;
}

// The bytes of the narrowest float that NumPy would promote the array to.
static size_t float_bytes(const npy_array *array) {
  if (array->kind == 'c') return array->item_bytes / 2;
  return array->kind == 'f' ? array->item_bytes : MIN(2 * array->item_bytes, 8);
}

static tw_status choose_dtype(const problem_spec *spec, const npy_array *a, const npy_array *b,
                              tw_dtype *dtype, tw_error *error) {
  if (spec->rhs_format) b = a;
  const size_t bytes = MAX(float_bytes(a), float_bytes(b));
  if (spec->dtype) {
    *dtype = spec->dtype;
  } else if (a->kind == 'c' || b->kind == 'c') {
    *dtype = bytes == 8 ? TW_C128 : TW_C64;
  } else if (a->kind == 'f' || b->kind == 'f') {
    *dtype = bytes == 8 ? TW_F64 : (bytes == 4 ? TW_F32 : TW_F16);
  } else if (npy_dtype(a) == TW_I8 && npy_dtype(b) == TW_I8) {
    *dtype = TW_I8;
  } else {
    return REFUSE("of integers only int8 multiplies as it is; pass --dtype f64, f32 or i8");
  }
  if (tw_dtype_block_length(*dtype) == 1) return TW_OK;
  return REFUSE("--dtype cannot round to %s; pass packed weights with --rhs-format",
                tw_dtype_name(*dtype));
}

static tw_status choose_out_dtype(const problem_spec *spec, product *planned, tw_error *error) {
  const tw_problem *problem = &planned->problem;
  const npy_array *bias = planned->inputs[TW_ROLE_BIAS];
  const bool stays_whole = problem->b.dtype == TW_I8 && !planned->inputs[TW_ROLE_B_SCALES] &&
                           spec->activation <= TW_RELU && !(bias && bias->kind == 'f');
  const tw_dtype wide =
      problem->dtype == TW_F64 || is_complex(problem->dtype) ? problem->dtype : TW_F32;
  tw_dtype out = problem->dtype == TW_F16 ? TW_F16 : wide;
  if (problem->dtype == TW_I8 && stays_whole) out = TW_I32;
  if (spec->out_dtype) out = spec->out_dtype;
  if (!npy_can_store(out)) {
    return REFUSE("a .npy file cannot hold %s; use f16, f32, f64, i8, u8 or i32 for --out-dtype",
                  tw_dtype_name(out));
  }
  planned->problem.c.dtype = planned->dtypes[TW_ROLE_C] = out;
  planned->dtypes[TW_ROLE_BIAS] = wide;
  if (out == TW_I32 && bias && bias->kind != 'f') planned->dtypes[TW_ROLE_BIAS] = TW_I32;
  return TW_OK;
}

// A file of packed or wider elements can only be bytes. With one byte to an element it may as well
// be numbers, so those of an integer format must read the same either way.
static tw_status check_bytes(const npy_array *b, tw_dtype format, tw_error *error) {
  const char *name = tw_dtype_name(format);
  if (b->item_bytes != 1 || b->kind == 'b') {
    return REFUSE("with --rhs-format, B must be uint8: one row of %s bytes for each output", name);
  }
  const bool is_one_byte_each = tw_dtype_block_length(format) == 1 && step_bytes(format) == 1;
  if (!is_one_byte_each || npy_dtype(b) == format) return TW_OK;
  if (!npy_can_store(format)) {
    if (b->kind == 'u') return TW_OK;
    return REFUSE(
        "B is int8, but --rhs-format %s would read its numbers as codes; if they are, save "
        "B.view(numpy.uint8)",
        name);
  }
  for (size_t nth = 0; nth < b->count; nth++) {
    const int unsigned_value = b->data[nth], signed_value = unsigned_value - 256;
    if (unsigned_value <= INT8_MAX) continue;
    const bool is_signed = b->kind == 'i';
    return REFUSE(
        "B is %s and holds %d, which --rhs-format %s would read as %d; use --rhs-format %s, or "
        "save B.view(numpy.%s)",
        is_signed ? "int8" : "uint8", is_signed ? signed_value : unsigned_value, name,
        is_signed ? unsigned_value : signed_value, tw_dtype_name(npy_dtype(b)),
        is_signed ? "uint8" : "int8");
  }
  return TW_OK;
}

// With --rhs-format, B has one row of bytes for each output.
static tw_status plan_packed_rhs(tw_dtype format, product *planned, tw_error *error) {
  const npy_array *b = planned->inputs[TW_ROLE_B];
  tw_problem *problem = &planned->problem;
  const char *name = tw_dtype_name(format);
  TRY(check_bytes(b, format, error));
  if (tw_dtype_has_scales(format) && problem->k % tw_dtype_block_length(format)) {
    return REFUSE("k is %zu, which is not whole %s blocks of %zu", problem->k, name,
                  tw_dtype_block_length(format));
  }
  const size_t row_bytes = tw_dtype_size(format, problem->k);
  if (extent_from_end(b, 0) != row_bytes) {
    return REFUSE("k is %zu, so a row of %s takes %zu bytes, but B's rows have %zu", problem->k,
                  name, row_bytes, extent_from_end(b, 0));
  }
  problem->n = extent_from_end(b, 1);
  problem->b = (tw_matrix){.dtype = format, .layout = TW_COL_MAJOR};
  planned->dtypes[TW_ROLE_B] = npy_dtype(b);
  return TW_OK;
}

static tw_status plan_plain_rhs(product *planned, tw_error *error) {
  const npy_array *b = planned->inputs[TW_ROLE_B];
  tw_problem *problem = &planned->problem;
  const bool is_vector = b->shape.rank == 1;
  const size_t rows = extent_from_end(b, is_vector ? 0 : 1);
  if (rows != problem->k) return REFUSE("A has %zu columns, but B has %zu rows", problem->k, rows);
  problem->n = is_vector ? 1 : extent_from_end(b, 0);
  problem->b.dtype = planned->dtypes[TW_ROLE_B] = problem->dtype;
  return TW_OK;
}

static tw_status plan_batches(product *planned, tw_error *error) {
  const npy_array *a = planned->inputs[TW_ROLE_A], *b = planned->inputs[TW_ROLE_B];
  tw_problem *problem = &planned->problem;
  npy_shape *shape = &planned->result_shape;
  const size_t batch_rank = MAX(MAX(a->shape.rank, b->shape.rank), 2) - 2;
  shape->rank = batch_rank;
  if (a->shape.rank > 1) shape->extents[shape->rank++] = problem->m;
  if (b->shape.rank > 1) shape->extents[shape->rank++] = problem->n;

  const size_t b_size = extent_from_end(b, 0) * extent_from_end(b, 1) *
                        step_bytes(planned->dtypes[TW_ROLE_B]) / step_bytes(problem->b.dtype);
  size_t sizes[3] = {problem->m * problem->k, b_size, problem->m * problem->n};
  unsigned last_pattern = 0;
  for (size_t nth = 0; nth < batch_rank; nth++) {
    const size_t of_a = extent_from_end(a, nth + 2), of_b = extent_from_end(b, nth + 2);
    if (of_a != of_b && of_a != 1 && of_b != 1) {
      return REFUSE("batch extents of %zu and %zu do not broadcast", of_a, of_b);
    }
    const size_t extents[3] = {of_a, of_b, of_a == 1 ? of_b : of_a};
    shape->extents[batch_rank - 1 - nth] = extents[TW_ROLE_C];
    const unsigned pattern = (of_a != 1) + 2 * (of_b != 1);
    if (!pattern) continue;
    if (pattern != last_pattern) {
      planned->axes[planned->axis_count++] =
          (batch_axis){1, {of_a == 1 ? 0 : sizes[0], of_b == 1 ? 0 : sizes[1], sizes[2]}};
    }
    last_pattern = pattern;
    planned->axes[planned->axis_count - 1].extent *= extents[TW_ROLE_C];
    for (int role = 0; role < 3; role++) sizes[role] *= extents[role];
  }
  if (!npy_count(shape, &planned->result_count)) {
    return REFUSE("the result would have more elements than memory could hold");
  }

  problem->batch_rank = (uint32_t)MIN(planned->axis_count, 2);
  for (size_t nth = 0; nth < problem->batch_rank; nth++) {
    const batch_axis *axis = &planned->axes[problem->batch_rank - 1 - nth];
    problem->batch[nth] = axis->extent;
    problem->a.batch_strides[nth] = axis->strides[TW_ROLE_A];
    problem->b.batch_strides[nth] = axis->strides[TW_ROLE_B];
    problem->c.batch_strides[nth] = axis->strides[TW_ROLE_C];
  }
  planned->call_count = 1;
  for (size_t nth = 2; nth < planned->axis_count; nth++) {
    planned->call_count *= planned->axes[nth].extent;
  }
  return TW_OK;
}

// The bias lines up with the result's last axes, as it would in NumPy.
static tw_status plan_bias(product *planned, tw_error *error) {
  const npy_array *bias = planned->inputs[TW_ROLE_BIAS];
  tw_problem *problem = &planned->problem;
  const size_t last = extent_from_end(bias, 0), before_last = extent_from_end(bias, 1);
  const bool has_columns = planned->inputs[TW_ROLE_B]->shape.rank > 1;
  if (bias->count == problem->n && last == problem->n) {
    problem->bias_axis = TW_BIAS_PER_COL;
  } else if (bias->count == problem->m && (has_columns ? before_last : last) == problem->m) {
    problem->bias_axis = TW_BIAS_PER_ROW;
  } else {
    char shape[NPY_TEXT_CAPACITY];
    npy_format_shape(&bias->shape, shape);
    return REFUSE("the bias has shape %s; use (%zu,) for each column or (%zu%s) for each row",
                  shape, problem->n, problem->m, has_columns ? ", 1" : ",");
  }
  problem->bias.dtype = planned->dtypes[TW_ROLE_BIAS];
  return TW_OK;
}

static tw_status plan_scales(product *planned, tw_error *error) {
  const npy_array *scales = planned->inputs[TW_ROLE_B_SCALES];
  tw_problem *problem = &planned->problem;
  planned->dtypes[TW_ROLE_B_SCALES] = problem->b_scaling.scales.dtype = TW_F32;
  if (scales->count == 1) return TW_OK;
  const size_t blocks = scales->shape.rank == 2 ? scales->shape.extents[1] : 1;
  if (scales->shape.rank > 2 || scales->shape.extents[0] != problem->n || !blocks ||
      problem->k % blocks) {
    char shape[NPY_TEXT_CAPACITY];
    npy_format_shape(&scales->shape, shape);
    return REFUSE("the scales have shape %s; use (), (%zu,) or (%zu, a divisor of %zu)", shape,
                  problem->n, problem->n, problem->k);
  }
  problem->b_scaling.block_rows = blocks == 1 ? 0 : (uint32_t)(problem->k / blocks);
  problem->b_scaling.block_cols = 1;
  return TW_OK;
}

// A matrix in Fortran order is its own transpose in C order, which the library reads in place.
static void keep_fortran_order(npy_array *array, tw_matrix *matrix) {
  if (!array->is_fortran || array->shape.rank != 2) return;
  array->shape = (npy_shape){2, {array->shape.extents[1], array->shape.extents[0]}};
  array->is_fortran = false;
  matrix->layout = TW_COL_MAJOR;
}

tw_status product_plan(const problem_spec *spec, product *planned, tw_error *error) {
  npy_array *a = planned->inputs[TW_ROLE_A], *b = planned->inputs[TW_ROLE_B];
  if (!a->shape.rank || !b->shape.rank) return REFUSE("a scalar is not a vector or a matrix");
  tw_problem *problem = &planned->problem;
  *problem = (tw_problem){.struct_size = sizeof *problem,
                          .m = extent_from_end(a, 1),
                          .k = extent_from_end(a, 0),
                          .alpha = 1,
                          .precision = spec->precision,
                          .activation = spec->activation,
                          .config = spec->configs[0]};
  TRY(choose_dtype(spec, a, b, &problem->dtype, error));
  planned->dtypes[TW_ROLE_A] = problem->dtype;
  TRY(spec->rhs_format ? plan_packed_rhs(spec->rhs_format, planned, error)
                       : plan_plain_rhs(planned, error));
  TRY(choose_out_dtype(spec, planned, error));
  TRY(plan_batches(planned, error));
  if (planned->inputs[TW_ROLE_BIAS]) TRY(plan_bias(planned, error));
  if (planned->inputs[TW_ROLE_B_SCALES]) TRY(plan_scales(planned, error));
  keep_fortran_order(a, &problem->a);
  if (!spec->rhs_format) keep_fortran_order(b, &problem->b);
  return TW_OK;
}

tw_problem product_call(const product *planned, size_t nth) {
  tw_problem problem = planned->problem;
  for (size_t outer = 2; outer < planned->axis_count; outer++) {
    const batch_axis *axis = &planned->axes[outer];
    const size_t place = nth % axis->extent;
    nth /= axis->extent;
    problem.a.offset += place * axis->strides[TW_ROLE_A];
    problem.b.offset += place * axis->strides[TW_ROLE_B];
    problem.c.offset += place * axis->strides[TW_ROLE_C];
  }
  return problem;
}
