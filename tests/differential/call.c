#include "call.h"

#include "formats.h"

static size_t common_multiple(size_t first, size_t second) {
  size_t multiple = first;
  while (second && multiple % second != 0) multiple += first;
  return multiple;
}

// What m, n and k must be multiples of.
static void find_multiples(const tw_problem *problem, size_t multiples[3]) {
  const size_t a = format_block_elements(problem->a.dtype);
  const size_t b = format_block_elements(problem->b.dtype);
  multiples[0] = problem->a.layout == TW_COL_MAJOR ? a : 1;
  multiples[1] = problem->b.layout == TW_ROW_MAJOR ? b : 1;
  multiples[2] = common_multiple(a / multiples[0], b / multiples[1]);
  if (is_scaled(&problem->a_scaling))
    multiples[2] = common_multiple(multiples[2], problem->a_scaling.block_cols);
  if (is_scaled(&problem->b_scaling))
    multiples[2] = common_multiple(multiples[2], problem->b_scaling.block_rows);
}

// Often on the edge of a tile, or just beside it.
static size_t draw_extent(dice *roll, size_t least, size_t most) {
  const size_t extent = log_uniform(roll, least, most);
  if (extent < 8 || one_in(roll, 2)) return extent;
  const size_t edge = tw_round_up(extent, extent < 64 ? 8 : 64);
  return edge - 1 + below(roll, 3);
}

typedef struct form {
  size_t least[3], most[3];  // m, n and k
  size_t most_batches;       // along each axis
} form;

// The first form of each table is the usual one.
static const form SMALL_FORMS[] = {
    {{4, 4, 4}, {130, 130, 200}, 3},
    {{8, 8, 1}, {70, 70, 3}, 3},  // no sum hides the error of a product
    {{1, 8, 16}, {4, 300, 600}, 3},
    {{8, 1, 16}, {300, 4, 600}, 3},
    {{2, 2, 500}, {24, 24, 6000}, 2},
    {{1, 1, 1}, {12, 12, 40}, 30},
    {{60, 60, 8}, {600, 600, 40}, 1},
};
// For a GPU's large blocks, its several waves and its split of k.
static const form LARGE_FORMS[] = {
    {{1500, 1500, 256}, {4000, 4000, 2048}, 1}, {{200, 200, 200}, {2000, 2000, 3000}, 2},
    {{1, 1000, 1000}, {64, 6000, 3000}, 1},     {{1000, 1, 1000}, {6000, 64, 3000}, 1},
    {{16, 16, 8000}, {300, 300, 30000}, 1},     {{8, 8, 8}, {128, 128, 128}, 60},
};

static void draw_shape(dice *roll, const subject *kernel, size_t nth, tw_problem *problem) {
  enum { MOST_ELEMENTS = 12 << 20 };
  const form *kind = one_in(roll, 3) ? SMALL_FORMS : &ONE_OF(roll, SMALL_FORMS);
  if (kernel->on_gpu && nth % 8 == 0 && !one_in(roll, 8))
    kind = one_in(roll, 4) ? LARGE_FORMS : &ONE_OF(roll, LARGE_FORMS);
  size_t multiples[3];
  find_multiples(problem, multiples);
  size_t *const extents[3] = {&problem->m, &problem->n, &problem->k};
  for (int axis = 0; axis < 3; axis++) {
    const size_t extent = draw_extent(roll, kind->least[axis], kind->most[axis]);
    *extents[axis] = tw_round_up(extent, multiples[axis]);
  }
  problem->batch_rank = one_in(roll, 2) && kind->most_batches < 10 ? 0 : 1 + below(roll, 2);
  size_t elements = (problem->m + problem->n) * problem->k + problem->m * problem->n;
  for (uint32_t axis = 0; axis < problem->batch_rank; axis++) {
    const size_t most = kernel->on_gpu ? MOST_ELEMENTS : MOST_ELEMENTS / 100;
    const size_t count = 1 + below(roll, kind->most_batches);
    problem->batch[axis] = TW_MAX(1, TW_MIN(count, most / elements));
    elements *= problem->batch[axis];
  }
  if (nth > 0 && one_in(roll, 40)) *ONE_OF(roll, extents) = 0;
}

// Gives the strides of a batch whose members take `extent` each, with the axes in either order.
static void draw_strides(dice *roll, const tw_problem *problem, size_t extent, size_t strides[2]) {
  const uint32_t inner = one_in(roll, 4) ? 0 : 1;
  strides[inner] = extent;
  strides[!inner] = extent * (inner < problem->batch_rank ? problem->batch[inner] : 1);
}

static void draw_broadcast(dice *roll, matmul_case *spec, tw_role role, size_t strides[2]) {
  spec->broadcast |= 1U << role;
  for (int axis = 0; axis < 2; axis++) {
    if (one_in(roll, 4)) strides[axis] = 0;
  }
}

static void draw_matrix(dice *roll, const subject *kernel, const host_case *plain, tw_role role,
                        matmul_case *spec) {
  const case_array *array = &plain->arrays[role];
  tw_matrix *matrix = matrix_of(&spec->problem, role);
  const size_t unit = format_unit_bytes(array->dtype);
  const size_t least = format_is_ggml(array->dtype) && format_halves_of(array->dtype).count ? 2 : 1;
  const size_t step = TW_MAX(kernel->alignments[role] / unit, least);
  // An odd number of steps holds every case to the same alignment.
  matrix->offset = step * (2 * below(roll, 8) + 1);
  const size_t gapless = format_bytes(array->dtype, case_array_slice_length(array)) / unit;
  const size_t gap = one_in(roll, 2) ? 0 : 1 + below(roll, 20);
  const size_t line = tw_round_up(TW_MAX(gapless + gap, 1), step);
  if (one_in(roll, 5)) {  // as attention's heads lie, side by side within each slice
    matrix->ld = line * plain->batch[0] * plain->batch[1];
    draw_strides(roll, &spec->problem, line, matrix->batch_strides);
  } else {
    matrix->ld = line == gapless ? 0 : line;
    const size_t extent = line * case_array_slices(array) + step * below(roll, 2);
    draw_strides(roll, &spec->problem, extent, matrix->batch_strides);
  }
  if (role != plain->output) draw_broadcast(roll, spec, role, matrix->batch_strides);
}

static void draw_array(dice *roll, const case_array *shape, tw_role role, matmul_case *spec) {
  tw_problem *problem = &spec->problem;
  tw_array *const arrays[TW_OWN_ROLE_COUNT] = {
      [TW_ROLE_BIAS] = &problem->bias,
      [TW_ROLE_A_SCALES] = &problem->a_scaling.scales,
      [TW_ROLE_A_ZERO_POINTS] = &problem->a_scaling.zero_points,
      [TW_ROLE_B_SCALES] = &problem->b_scaling.scales,
      [TW_ROLE_B_ZERO_POINTS] = &problem->b_scaling.zero_points,
  };
  tw_array *array = arrays[role];
  array->offset = below(roll, 4);
  const size_t extent = shape->rows * shape->cols + below(roll, 3);
  draw_strides(roll, problem, extent, array->batch_strides);
  draw_broadcast(roll, spec, role, array->batch_strides);
}

static double draw_scalar(dice *roll, bool whole) {
  const double sign = one_in(roll, 3) ? -1 : 1;
  if (whole || one_in(roll, 4))
    return sign * (double)log_uniform(roll, 1, one_in(roll, 4) ? 1e9 : 8);
  const double reach = one_in(roll, 4) ? 100 : 8;
  return sign * exp2(tw_random_real(roll, -reach, reach / 2));
}

static void draw_scalars(dice *roll, tw_dtype output, tw_problem *problem) {
  // Two plain i8 operands take no other scalars for an i32 result.
  const bool plain_i8 = problem->a.dtype == TW_I8 && problem->b.dtype == TW_I8 &&
                        !is_scaled(&problem->a_scaling) && !is_scaled(&problem->b_scaling);
  const bool whole =
      output == TW_I32 && multiplies_bytes(problem) && (plain_i8 || !one_in(roll, 5));
  problem->alpha = one_in(roll, 2) ? 1 : draw_scalar(roll, whole);
  if (one_in(roll, 2)) return;
  problem->beta = one_in(roll, 3) ? 1 : draw_scalar(roll, whole);
  if (one_in(roll, 15)) problem->alpha = 0;
}

void lay_out_case(const subject *kernel, size_t nth, host_case *host) {
  dice roll = dice_of(kernel->seed, STREAM_OF_FIRST_CASE + nth);
  matmul_case spec = {kernel->problem, .data = DATA_NONE};
  draw_shape(&roll, kernel, nth, &spec.problem);
  // The gapless case tells each array's type and extents.
  host_case plain;
  host_case_create(&spec, &plain);
  for (tw_role role = 0; role < TW_OWN_ROLE_COUNT; role++) {
    if (!plain.arrays[role].dtype) continue;
    if (role <= TW_ROLE_D)
      draw_matrix(&roll, kernel, &plain, role, &spec);
    else
      draw_array(&roll, &plain.arrays[role], role, &spec);
  }
  draw_scalars(&roll, plain.arrays[plain.output].dtype, &spec.problem);
  host_case_release(&plain);
  spec.seed = tw_random(&roll);
  host_case_create(&spec, host);
}

size_t case_alignment(const host_case *host) {
  size_t bytes = 16;
  for (tw_role role = 0; role <= TW_ROLE_D; role++) bytes |= host->arrays[role].start;
  return bytes & -bytes;
}
