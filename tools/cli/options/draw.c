#include "options/draw.h"

#include <stdlib.h>

#include "common/fail.h"
#include "common/numbers.h"

enum {
  LEAST_EXTENT = 24,
  MOST_EXTENT = 20000,
  MOST_TINY_EXTENT = 8,
  TINY_ONE_IN = 10,
  BATCHED_ONE_IN = 4,
  LEAST_I8_MULTIPLE = 16,
  MAX_ATTEMPTS = 100000,  // only a fixed batch or block can rule every shape out
};
static const double MOST_ELEMENTS = 1e8;  // of A, B and the result together

typedef struct type_share {
  tw_dtype dtype;
  tw_precision precision;
  size_t shares[2];  // on a GPU, on a CPU
} type_share;

static const type_share TYPES[] = {
    {TW_F32, TW_PRECISION_FULL, {4, 2}},  {TW_F16, TW_PRECISION_FULL, {4, 0}},
    {TW_BF16, TW_PRECISION_FULL, {3, 0}}, {TW_F64, TW_PRECISION_FULL, {2, 1}},
    {TW_F32, TW_PRECISION_TF32, {1, 0}},  {TW_I8, TW_PRECISION_FULL, {1, 0}},
};
static const struct { double least, most; } FLOPS[2] = {{2e7, 3e11}, {2e6, 4e9}};
static const char *const LAYOUTS[] = {"nn", "nt", "tn", "tt"};
static const size_t MULTIPLES[] = {1, 8, 64, 128};
static const size_t BATCHES[] = {12, 96};

// SplitMix64.
static size_t draw_below(uint64_t *state, size_t limit) {
  uint64_t bits = *state += 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
  return (size_t)((bits ^ bits >> 31) % limit);
}

// Keeps a number with a chance of 1 / number, since exp() rounds differently between platforms.
static size_t draw_log_uniform(uint64_t *state) {
  for (;;) {
    const size_t number = LEAST_EXTENT + draw_below(state, MOST_EXTENT - LEAST_EXTENT + 1);
    if (draw_below(state, number) < LEAST_EXTENT) return number;
  }
}

static size_t draw_extent(uint64_t *state, size_t least_multiple) {
  const bool is_tiny = draw_below(state, TINY_ONE_IN) == 0;
  if (is_tiny && least_multiple == 1) return 1 + draw_below(state, MOST_TINY_EXTENT);
  const size_t drawn_multiple = MULTIPLES[draw_below(state, COUNT(MULTIPLES))];
  const size_t multiple = MAX(drawn_multiple, least_multiple);
  const size_t nearest = (draw_log_uniform(state) + multiple / 2) / multiple;
  return MAX(MIN(nearest, MOST_EXTENT / multiple), 1) * multiple;
}

static const type_share *draw_type(uint64_t *state, bool is_cpu) {
  size_t total = 0;
  for (size_t nth = 0; nth < COUNT(TYPES); nth++) total += TYPES[nth].shares[is_cpu];
  size_t place = draw_below(state, total);
  const type_share *type = TYPES;
  for (; type + 1 < TYPES + COUNT(TYPES) && place >= type->shares[is_cpu]; type++) {
    place -= type->shares[is_cpu];
  }
  return type;
}

// Draws even what is fixed, so that fixing one thing leaves the others as they were.
static void draw_all_but_shape(uint64_t *state, bool is_cpu, problem_spec *row) {
  const type_share *type = draw_type(state, is_cpu);
  const char *layout = LAYOUTS[draw_below(state, COUNT(LAYOUTS))];
  const size_t batch = BATCHES[draw_below(state, COUNT(BATCHES))];
  if (draw_below(state, BATCHED_ONE_IN) == 0 && !row->batch) row->batch = batch;
  if (row->rhs_format) return;  // it suits few types and layouts, and has defaults for both
  if (!row->layout) row->layout = layout;
  if (row->dtype || row->precision) return;
  row->dtype = type->dtype;
  if (!row->has_precision) row->precision = type->precision;
}

static bool is_within_limits(const problem_spec *row, bool is_cpu) {
  const double m = (double)row->m, n = (double)row->n, k = (double)row->k;
  const double batch = (double)MAX(row->batch, 1);
  const double flops = 2 * m * n * k * batch;
  return flops >= FLOPS[is_cpu].least && flops <= FLOPS[is_cpu].most &&
         (m * k + k * n + m * n) * batch <= MOST_ELEMENTS;
}

// Formats and scales come in whole blocks along k.
static size_t k_block_of(const problem_spec *row) {
  const size_t format = tw_dtype_block_length(row->rhs_format ? row->rhs_format : spec_dtype(row));
  return MAX(MAX(format, row->scale_block), MAX(row->lhs_scales.cols, row->rhs_scales.rows));
}

// Only the shape is drawn again, so that the limits change no share of types or batches.
static bool draw_shape(uint64_t *state, bool is_cpu, problem_spec *row) {
  const size_t multiple = row->dtype == TW_I8 ? LEAST_I8_MULTIPLE : 1;
  const size_t block = k_block_of(row);
  for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    row->m = draw_extent(state, multiple);
    row->n = draw_extent(state, multiple);
    row->k = CEIL_DIV(draw_extent(state, multiple), block) * block;
    if (is_within_limits(row, is_cpu)) return true;
  }
  return false;
}

tw_status suite_draw(size_t count, uint64_t seed, bool is_cpu, const problem_spec *fixed,
                     suite *drawn, tw_error *error) {
  *drawn = (suite){.rows = calloc(count, sizeof *drawn->rows), .count = count};
  if (!drawn->rows) return NO_MEMORY(error);
  for (problem_spec *row = drawn->rows; row < drawn->rows + count; row++) {
    *row = *fixed;
    // A row has its own stream, so that its attempts do not shift the rows after it.
    uint64_t state = draw_below(&seed, UINT32_MAX);
    draw_all_but_shape(&state, is_cpu, row);
    if (draw_shape(&state, is_cpu, row)) continue;
    suite_release(drawn);
    return REFUSE(
        "no random shape stays within %g flops and %g elements; use a smaller --batch or block",
        FLOPS[is_cpu].most, MOST_ELEMENTS);
  }
  return TW_OK;
}
