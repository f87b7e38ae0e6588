#include "host_case.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/random.h"
#include "formats.h"

enum { NAN_BYTE = 0xFF, JUNK_BYTE = 0x5B, GUARD_BYTE = 0xC3, MARGIN = 256, MAX_TAIL = 1 << 20 };

void *test_allocate(size_t bytes) {
  void *memory = calloc(bytes ? bytes : 1, 1);
  if (memory) return memory;
  fprintf(stderr, "out of memory for %zu bytes\n", bytes);
  exit(EXIT_FAILURE);
}

size_t case_array_slices(const case_array *array) {
  return array->layout == TW_ROW_MAJOR ? array->rows : array->cols;
}

size_t case_array_slice_length(const case_array *array) {
  return array->layout == TW_ROW_MAJOR ? array->cols : array->rows;
}

size_t host_case_slice(const host_case *host, tw_role role, size_t batch, size_t slice) {
  const case_array *array = &host->arrays[role];
  return array->start + slice * array->pitch + batch / host->batch[1] * array->batch_strides[0] +
         batch % host->batch[1] * array->batch_strides[1];
}

double host_case_get(const host_case *host, tw_role role, const uint8_t *bytes, size_t batch,
                     size_t row, size_t col) {
  const bool row_major = host->arrays[role].layout == TW_ROW_MAJOR;
  return format_read(host->arrays[role].dtype,
                     bytes + host_case_slice(host, role, batch, row_major ? row : col),
                     row_major ? col : row);
}

double host_case_scaling(const host_case *host, tw_role role, size_t batch, size_t row, size_t col,
                         double absent) {
  if (!host->arrays[role].dtype) return absent;
  const tw_problem *problem = &host->spec.problem;
  const tw_scaling *scaling = role < TW_ROLE_B_SCALES ? &problem->a_scaling : &problem->b_scaling;
  return host_case_get(host, role, host->arrays[role].bytes, batch,
                       scaling->block_rows ? row / scaling->block_rows : 0,
                       scaling->block_cols ? col / scaling->block_cols : 0);
}

void host_case_set(host_case *host, tw_role role, size_t batch, size_t row, size_t col,
                   double value) {
  const case_array *array = &host->arrays[role];
  const bool row_major = array->layout == TW_ROW_MAJOR;
  format_write(array->dtype,
               array->bytes + host_case_slice(host, role, batch, row_major ? row : col),
               row_major ? col : row, value);
}

// Settles the offset and the batch strides of an array whose pitch is known, and allocates it.
static void place(host_case *host, tw_role role, size_t *offset, size_t strides[2]) {
  case_array *array = &host->arrays[role];
  const size_t unit = format_unit_bytes(array->dtype);
  if (!strides[0] && !strides[1] && !(host->spec.broadcast >> role & 1)) {
    strides[1] = (case_array_slices(array) + !host->spec.tight) * array->pitch / unit;
    strides[0] = strides[1] * host->batch[1];
  }
  if (!host->spec.tight) *offset += MARGIN / unit;
  array->start = *offset * unit;
  for (int axis = 0; axis < 2; axis++) array->batch_strides[axis] = strides[axis] * unit;
  const size_t batches = host->batch[0] * host->batch[1];
  array->size = array->start + unit;
  if (batches && array->rows && array->cols) {
    array->size = host_case_slice(host, role, batches - 1, case_array_slices(array) - 1) +
                  format_bytes(array->dtype, case_array_slice_length(array));
  }
  if (!host->spec.tight) array->size += MARGIN + TW_MIN(32 * array->pitch, MAX_TAIL);
  array->bytes = test_allocate(array->size);
}

static void place_matrix(host_case *host, tw_role role, tw_matrix *matrix, tw_dtype fallback,
                         size_t rows, size_t cols) {
  case_array *array = &host->arrays[role];
  *array =
      (case_array){matrix->dtype ? matrix->dtype : fallback, matrix->layout, rows, cols, .size = 0};
  const size_t unit = format_unit_bytes(array->dtype);
  const size_t gapless = format_bytes(array->dtype, case_array_slice_length(array));
  if (!matrix->ld && host->spec.pitch != PITCH_GAPLESS) {
    matrix->ld = tw_round_up(gapless + 1, 16) / unit;
    if (host->spec.pitch == PITCH_ODD) {
      const size_t step = format_is_ggml(array->dtype) && array->dtype != TW_MXFP4 ? 2 : 1;
      matrix->ld += step;
      matrix->offset += step;
    }
  }
  array->pitch = matrix->ld ? matrix->ld * unit : gapless;
  place(host, role, &matrix->offset, matrix->batch_strides);
}

static void place_array(host_case *host, tw_role role, tw_array *given, case_array shape) {
  if (!shape.dtype) return;
  shape.pitch = format_bytes(shape.dtype, case_array_slice_length(&shape));
  host->arrays[role] = shape;
  place(host, role, &given->offset, given->batch_strides);
}

static void place_scaling(host_case *host, tw_role operand, tw_role scales, tw_scaling *scaling) {
  case_array shape = host->arrays[operand];
  shape.rows = scaling->block_rows ? tw_ceil_div(shape.rows, scaling->block_rows) : 1;
  shape.cols = scaling->block_cols ? tw_ceil_div(shape.cols, scaling->block_cols) : 1;
  shape.dtype = scaling->scales.dtype;
  place_array(host, scales, &scaling->scales, shape);
  shape.dtype = scaling->zero_points.dtype;
  place_array(host, scales + 1, &scaling->zero_points, shape);
}

static tw_dtype default_output(const host_case *host, tw_dtype dtype) {
  if (dtype <= TW_BF16 || dtype == TW_I32) return dtype;
  for (tw_role role = TW_ROLE_A_SCALES; role < TW_OWN_ROLE_COUNT; role++) {
    if (host->arrays[role].dtype) return TW_F32;
  }
  const bool i8 = host->arrays[TW_ROLE_A].dtype == TW_I8 && host->arrays[TW_ROLE_B].dtype == TW_I8;
  return i8 ? TW_I32 : TW_F32;
}

static void place_all(host_case *host) {
  tw_problem *problem = &host->spec.problem;
  const tw_dtype dtype = problem->dtype ? problem->dtype : TW_F32;
  place_matrix(host, TW_ROLE_A, &problem->a, dtype, problem->m, problem->k);
  place_matrix(host, TW_ROLE_B, &problem->b, dtype, problem->k, problem->n);
  place_scaling(host, TW_ROLE_A, TW_ROLE_A_SCALES, &problem->a_scaling);
  place_scaling(host, TW_ROLE_B, TW_ROLE_B_SCALES, &problem->b_scaling);
  place_matrix(host, TW_ROLE_C, &problem->c, default_output(host, dtype), problem->m, problem->n);
  if (host->output == TW_ROLE_D) {
    problem->d.layout = problem->c.layout;
    place_matrix(host, TW_ROLE_D, &problem->d, dtype, problem->m, problem->n);
  }
  if (problem->bias_axis == TW_BIAS_NONE) return;
  const case_array bias = {
      .dtype = problem->bias.dtype ? problem->bias.dtype : host->arrays[host->output].dtype,
      .rows = 1,
      .cols = problem->bias_axis == TW_BIAS_PER_ROW ? problem->m : problem->n,
  };
  place_array(host, TW_ROLE_BIAS, &problem->bias, bias);
}

static double pick_value(case_data data, tw_role role, tw_dtype dtype, uint64_t *random) {
  static const double EXACT_SCALES[] = {0.5, 1, 2, 3};
  if (role == TW_ROLE_A_SCALES || role == TW_ROLE_B_SCALES) {
    return data == DATA_RANDOM ? tw_random_real(random, 0.02, 0.1)
                               : EXACT_SCALES[tw_random(random) % 4];
  }
  const double shift = dtype == TW_U8;
  if (data == DATA_INTEGERS) return (double)tw_random_between(random, -3, 3) + 3 * shift;
  if (!format_is_integer(dtype)) return tw_random_real(random, -1, 1);
  return (double)tw_random_between(random, -128, 127) + 128 * shift;
}

// The factors of q2_k and q3_k are small enough as they are.
static void shrink_factors(tw_dtype dtype, uint8_t *block) {
  for (size_t nth = 0; (dtype == TW_Q4_K || dtype == TW_Q5_K) && nth < 12; nth++)
    block[4 + nth] &= (nth < 8 ? 0x07 : 0x77) & (dtype == TW_Q5_K ? 0x33 : 0xFF);
  for (size_t nth = 0; dtype == TW_Q6_K && nth < 16; nth++)
    block[192 + nth] = block[192 + nth] % 7 - 3;
  // 32 is stored for 0, and the levels leave room only for powers of two.
  static const uint8_t POWERS[] = {0x21, 0x12, 0x41, 0x24};
  for (size_t nth = 2; dtype == TW_IQ4_XS && nth < 8; nth++)
    block[nth] = nth < 4 ? 0xAA : POWERS[block[nth] % 4];
}

// The codes stay random. Small integers need scales that keep each value within bf16's 8 bits.
static void set_ggml_scales(case_data data, tw_dtype dtype, uint8_t *block, uint64_t *random) {
  const bool exact = data == DATA_INTEGERS;
  if (dtype == TW_MXFP4) {
    block[0] = (uint8_t)tw_random_between(random, exact ? 127 : 120, exact ? 129 : 126);
    return;
  }
  const bool has_small_codes =
      format_block_elements(dtype) == 32 && dtype != TW_Q8_0 && dtype != TW_IQ4_NL;
  const double largest = has_small_codes ? 0.1 : 0.002;
  const format_halves halves = format_halves_of(dtype);
  for (size_t nth = 0; nth < halves.count; nth++) {
    const double size = exact ? (double)tw_random_between(random, 1, 2)
                              : tw_random_real(random, largest / 4, largest);
    format_write(TW_F16, block + halves.first_byte, nth, tw_random(random) % 2 ? size : -size);
  }
  if (exact) shrink_factors(dtype, block);
}

static void fill_slice(case_data data, tw_role role, const case_array *array, uint8_t *slice,
                       uint64_t *random) {
  const tw_dtype dtype = array->dtype;
  const size_t length = case_array_slice_length(array);
  if (!format_is_packed(dtype)) {
    for (size_t at = 0; at < length; at++)
      format_write(dtype, slice, at, pick_value(data, role, dtype, random));
    return;
  }
  for (size_t at = 0; at < format_bytes(dtype, length); at++)
    slice[at] = (uint8_t)tw_random(random);
  const size_t block = format_block_elements(dtype);
  for (size_t at = 0; format_is_ggml(dtype) && at + block <= length; at += block) {
    set_ggml_scales(data, dtype, slice + format_bytes(dtype, at), random);
  }
}

bool host_case_reads(const host_case *host, tw_role role) {
  const tw_problem *problem = &host->spec.problem;
  if (role == TW_ROLE_C) return problem->beta != 0;
  return role == TW_ROLE_BIAS || (role != TW_ROLE_D && problem->alpha != 0);
}

static void fill(host_case *host, tw_role role, uint64_t *random) {
  const case_array *array = &host->arrays[role];
  const int poison = format_is_integer(array->dtype) ? JUNK_BYTE : NAN_BYTE;
  memset(array->bytes, role == host->output ? GUARD_BYTE : poison, array->size);
  for (size_t batch = 0; batch < host->batch[0] * host->batch[1]; batch++) {
    for (size_t nth = 0; case_array_slice_length(array) && nth < case_array_slices(array); nth++) {
      uint8_t *slice = array->bytes + host_case_slice(host, role, batch, nth);
      if (host->spec.data != DATA_NONE && host_case_reads(host, role)) {
        fill_slice(host->spec.data, role, array, slice, random);
      } else {
        memset(slice, poison, format_bytes(array->dtype, case_array_slice_length(array)));
      }
    }
  }
}

void host_case_create(const matmul_case *spec, host_case *host) {
  *host = (host_case){.spec = *spec, .output = spec->problem.d.dtype ? TW_ROLE_D : TW_ROLE_C};
  host->spec.problem.struct_size = sizeof(tw_problem);
  for (uint32_t axis = 0; axis < 2; axis++) {
    host->batch[axis] = axis < spec->problem.batch_rank ? spec->problem.batch[axis] : 1;
  }
  place_all(host);
  uint64_t random = spec->seed;
  for (tw_role role = 0; role < TW_OWN_ROLE_COUNT; role++) {
    if (host->arrays[role].dtype) fill(host, role, &random);
  }
}

void host_case_release(host_case *host) {
  for (tw_role role = 0; role < TW_OWN_ROLE_COUNT; role++) free(host->arrays[role].bytes);
  *host = (host_case){0};
}
