// The stage's sizes, the orders of its tiles and the swizzles, through the public functions.
#include <tilewright/stage.h>

#include "base/numbers.h"
#include "unit.h"

// 30 x 1001 elements in 15 x 143 tiles: no two sizes can be mistaken for each other.
static const tw_stage_memory_config PRIMES = {
    .num_planes = 5,
    .elements_per_tile_along_row = 2,
    .elements_per_tile_along_col = 7,
    .tiles_per_partition_along_row = 3,
    .tiles_per_partition_along_col = 11,
    .partitions_per_stage_along_row = 5,
    .partitions_per_stage_along_col = 13,
    .vector_size = 1,
    .num_stages = 2,
    .dtype = TW_F32,
};

static tw_stage_memory_config stage_of(uint32_t planes, uint32_t rows_each, uint32_t cols,
                                       tw_layout layout) {
  return (tw_stage_memory_config){planes, 2, 3,      rows_each,       cols,           planes,
                                  1,      1, layout, .num_stages = 1, .dtype = TW_F32};
}

static void derived_sizes_count_rows_and_columns(void **state) {
  (void)state;
  tw_stage_memory_config stage = PRIMES;
  assert_int_equal(tw_tiles_per_stage_along_row(&stage), 15);
  assert_int_equal(tw_tiles_per_stage_along_col(&stage), 143);
  assert_int_equal(tw_elements_per_stage_along_row(&stage), 30);
  assert_int_equal(tw_elements_per_stage_along_col(&stage), 1001);
  assert_int_equal(tw_elements_per_tile(&stage), 14);
  assert_int_equal(tw_tiles_per_stage(&stage), 2145);
  assert_int_equal(tw_elements_per_stage(&stage), 30030);
  assert_int_equal(tw_elements_per_tile_along_contiguous_dim(&stage), 7);
  assert_int_equal(tw_elements_per_stage_along_contiguous_dim(&stage), 1001);
  assert_int_equal(tw_strided_nth_slice(&stage, 3), 3003);
  stage.matrix_layout = TW_COL_MAJOR;
  assert_int_equal(tw_elements_per_tile_along_contiguous_dim(&stage), 2);
  assert_int_equal(tw_elements_per_stage_along_contiguous_dim(&stage), 30);
  assert_int_equal(tw_strided_nth_slice(&stage, 3), 90);
}

static void every_field_counts_in_equality_and_the_hash(void **state) {
  (void)state;
  for (size_t at = 0; at < sizeof PRIMES; at += sizeof(uint32_t)) {
    tw_stage_memory_config other = PRIMES;
    assert_true(tw_stage_memory_config_equal(&PRIMES, &other));
    assert_true(tw_stage_memory_config_hash(&PRIMES) == tw_stage_memory_config_hash(&other));
    ((uint8_t *)&other)[at] ^= 1;
    assert_false(tw_stage_memory_config_equal(&PRIMES, &other));
    assert_true(tw_stage_memory_config_hash(&PRIMES) != tw_stage_memory_config_hash(&other));
  }
}

static void the_orders_of_4_by_2_tiles_are_as_documented(void **state) {
  (void)state;
  static const struct {
    tw_tiling tiling;
    tw_layout layout;
    uint32_t order[8];
  } EXAMPLES[] = {
      {TW_TILING_ROW_MAJOR, TW_COL_MAJOR, {0, 1, 2, 3, 4, 5, 6, 7}},
      {TW_TILING_COL_MAJOR, TW_ROW_MAJOR, {0, 4, 1, 5, 2, 6, 3, 7}},
      {TW_TILING_ORDERED, TW_ROW_MAJOR, {0, 2, 1, 3, 4, 6, 5, 7}},
      {TW_TILING_TMA, TW_ROW_MAJOR, {0, 4, 1, 5, 2, 6, 3, 7}},
      {TW_TILING_TMA, TW_COL_MAJOR, {0, 1, 2, 3, 4, 5, 6, 7}},
  };
  for (size_t example = 0; example < TW_COUNT(EXAMPLES); example++) {
    const tw_stage_memory_config stage = stage_of(2, 2, 2, EXAMPLES[example].layout);
    for (uint32_t at = 0; at < 8; at++) {
      uint32_t nth = 0;
      ASSERT_OK(
          tw_tiling_to_nth_tile(EXAMPLES[example].tiling, &stage, at / 2, at % 2, &nth, &failure));
      assert_int_equal(nth, EXAMPLES[example].order[at]);
    }
  }
}

static void assert_bijection(tw_tiling tiling, const tw_stage_memory_config *stage) {
  const uint32_t cols = tw_tiles_per_stage_along_col(stage);
  for (uint32_t at = 0; at < tw_tiles_per_stage(stage); at++) {
    uint32_t nth = 0;
    uint32_t row = 0;
    uint32_t col = 0;
    ASSERT_OK(tw_tiling_to_nth_tile(tiling, stage, at / cols, at % cols, &nth, &failure));
    ASSERT_OK(tw_tiling_to_row_col(tiling, stage, nth, &row, &col, &failure));
    assert_int_equal(row, at / cols);
    assert_int_equal(col, at % cols);
    uint32_t start = 0;
    uint32_t stride = 0;
    ASSERT_OK(tw_tiling_get_tile(tiling, stage, row, col, &start, &stride, &failure));
    assert_int_equal(start, nth * tw_elements_per_tile(stage));
    assert_int_equal(stride, tw_elements_per_tile_along_contiguous_dim(stage));
  }
}

static void tile_orders_are_bijections(void **state) {
  (void)state;
  for (uint32_t nth = 0; nth < 8 * 5 * 6 * 2; nth++) {
    const tw_stage_memory_config stage =
        stage_of(nth % 8 + 1, nth / 8 % 5 + 1, nth / 40 % 6 + 1, nth / 240);
    for (tw_tiling tiling = TW_TILING_ROW_MAJOR; tiling <= TW_TILING_TMA; tiling++)
      assert_bijection(tiling, &stage);
  }
}

static void a_strided_tile_keeps_the_pitch_of_the_stage(void **state) {
  (void)state;
  tw_stage_memory_config stage = PRIMES;
  uint32_t start = 0;
  uint32_t stride = 0;
  ASSERT_OK(tw_tiling_get_tile(TW_TILING_STRIDED, &stage, 4, 9, &start, &stride, &failure));
  assert_int_equal(start, 8 * 1001 + 63);
  assert_int_equal(stride, 1001);
  stage.matrix_layout = TW_COL_MAJOR;
  ASSERT_OK(tw_tiling_get_tile(TW_TILING_STRIDED, &stage, 4, 9, &start, &stride, &failure));
  assert_int_equal(start, 63 * 30 + 8);
  assert_int_equal(stride, 30);
}

static void a_tile_that_does_not_exist_is_refused(void **state) {
  (void)state;
  tw_stage_memory_config stage = PRIMES;
  uint32_t out = 0;
  ASSERT_FAILS(tw_tiling_to_nth_tile(TW_TILING_TMA, &stage, 15, 0, &out, &failure),
               TW_INVALID_ARGUMENT, "outside a stage of 15 x 143");
  ASSERT_FAILS(tw_tiling_to_row_col(TW_TILING_TMA, &stage, 2145, &out, &out, &failure),
               TW_INVALID_ARGUMENT, "outside a stage of 2145");
  ASSERT_FAILS(tw_tiling_to_nth_tile(TW_TILING_STRIDED, &stage, 0, 0, &out, &failure),
               TW_INVALID_CONFIG, "no order of tiles");
  stage.num_planes = 4;
  ASSERT_FAILS(tw_tiling_to_nth_tile(TW_TILING_ORDERED, &stage, 0, 0, &out, &failure),
               TW_INVALID_CONFIG, "4 planes do not divide 15");
}

static void a_swizzle_permutes_16_byte_pieces_within_its_span(void **state) {
  (void)state;
  for (tw_swizzle mode = TW_SWIZZLE_NONE; mode <= TW_SWIZZLE_128; mode++) {
    const uint32_t span = 16U << mode;
    for (uint32_t offset = 0; offset < 4096; offset++) {
      const uint32_t moved = tw_swizzle_offset(mode, offset);
      assert_int_equal(tw_swizzle_offset(mode, moved), offset);
      assert_int_equal(moved / span, offset / span);
      assert_int_equal(moved % 16, offset % 16);
    }
  }
  assert_int_equal(tw_swizzle_offset(TW_SWIZZLE_32, 0x385), 0x395);
  assert_int_equal(tw_swizzle_offset(TW_SWIZZLE_64, 0x385), 0x3B5);
  assert_int_equal(tw_swizzle_offset(TW_SWIZZLE_128, 0x385), 0x3F5);
  assert_int_equal(tw_swizzle_offset(TW_SWIZZLE_128, 0x6F0), 0x6A0);
}

static void the_round_plane_count_follows_lines_or_tiles(void **state) {
  (void)state;
  tw_stage_memory_config stage = PRIMES;
  stage.vector_size = 7;
  // 4290 lines are 134 planes and two lines more.
  static const uint32_t EXPECTED[] = {
      [TW_LOADER_SYNC_FULL_CYCLIC] = 135,       [TW_LOADER_SYNC_PARTIAL_CYCLIC] = 135,
      [TW_LOADER_SYNC_FULL_STRIDED] = 135,      [TW_LOADER_SYNC_FULL_TILEWISE] = 2145,
      [TW_LOADER_SYNC_PARTIAL_TILEWISE] = 2145, [TW_LOADER_SYNC_FULL_ORDERED] = 2145,
      [TW_LOADER_ASYNC_FULL_STRIDED] = 135,     [TW_LOADER_ASYNC_PARTIAL_STRIDED] = 135,
      [TW_LOADER_ASYNC_FULL_CYCLIC] = 135,      [TW_LOADER_ASYNC_PARTIAL_CYCLIC] = 135,
      [TW_LOADER_ASYNC_PARTIAL_TMA] = 0,
  };
  for (tw_loader loader = 0; loader < TW_COUNT(EXPECTED); loader++)
    assert_int_equal(tw_loader_max_round_plane_count(loader, &stage, 32), EXPECTED[loader]);
  assert_int_equal(tw_loader_max_round_plane_count(TW_LOADER_SYNC_FULL_CYCLIC, &stage, 0), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(derived_sizes_count_rows_and_columns),
      cmocka_unit_test(every_field_counts_in_equality_and_the_hash),
      cmocka_unit_test(the_orders_of_4_by_2_tiles_are_as_documented),
      cmocka_unit_test(tile_orders_are_bijections),
      cmocka_unit_test(a_strided_tile_keeps_the_pitch_of_the_stage),
      cmocka_unit_test(a_tile_that_does_not_exist_is_refused),
      cmocka_unit_test(a_swizzle_permutes_16_byte_pieces_within_its_span),
      cmocka_unit_test(the_round_plane_count_follows_lines_or_tiles),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
