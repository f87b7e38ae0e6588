// Which unit loads which line, by the kernels' own index functions. Needs no device.
#include <stdlib.h>

#include "base/numbers.h"
#include "combination.h"
#include "slots/loader.h"
#include "slots/stage_map.h"
#include "unit.h"

// Counts the stores to each element's place in local memory.
static void assert_fills_the_stage_once(const tw_kernel *kernel, const tw_operand *operand) {
  const tw_walk_plan walk = tw_walk_plan_of(kernel, operand);
  const uint32_t bytes = tw_element_bytes(operand->config.stage_dtype);
  uint8_t *stores = test_allocate(operand->buffer_bytes);
  uint32_t stored = 0;
  for (uint32_t unit = 0; unit < walk.shape.planes * walk.shape.plane_dim; unit++) {
    for (uint32_t task = 0; task < operand->tasks; task++) {
      place line;
      if (!tw_find_line(&walk, unit, task, &line)) continue;
      for (uint32_t nth = 0; nth < walk.shape.line; nth++, stored++) {
        const place at = place_add(line, place_in_slice(0, nth, walk.shape.lines_col_major));
        assert_true(at.row < tw_elements_per_stage_along_row(&operand->stage));
        assert_true(at.col < tw_elements_per_stage_along_col(&operand->stage));
        const uint32_t offset = swizzle(tw_locate(operand, at), operand->config.swizzle);
        assert_true(offset % bytes == 0 && offset + bytes <= operand->buffer_bytes);
        assert_int_equal(stores[offset]++, 0);
      }
    }
  }
  assert_int_equal(stored, tw_elements_per_stage(&operand->stage));
  free(stores);
}

static void each_loader_writes_each_line_once(void **state) {
  (void)state;
  uint32_t walked = 0;
  for (size_t nth = 0; nth < COMBINATIONS; nth++) {
    const combination pinned = combination_at(nth);
    trial subject = trial_of(tw_profile_builtin("portable-gpu"), nth);
    trial_pin_combination(&subject, pinned);
    if (trial_draw(&subject, nth, NULL) != TW_OK) continue;
    tw_kernel kernel;
    ASSERT_OK(trial_complete(&subject, &kernel, &failure));
    const tw_operand *operand = &kernel.operands[pinned.side != kernel.config.swap];
    if (!tw_moves_lines(operand)) continue;
    assert_fills_the_stage_once(&kernel, operand);
    walked++;
  }
  assert_true(walked >= 800);
}

// Lhs is 8 x 4 elements in 4 x 2 tiles, for two planes of two units.
static tw_kernel small_kernel(const char *loader, const char *tiling) {
  trial subject = trial_of(tw_profile_builtin("portable-gpu"), 0);
  trial_pin(
      &subject,
      "tile=register,swap=off,plane_dim=2,planes=2,partitions_m=2,tile_m=2,tile_k=2,stage_m=8,"
      "stage_k=4,lhs.vector_size=2,lhs.stage_layout=row-major,lhs.loader=%s,lhs.tiling=%s",
      loader, tiling);
  tw_kernel kernel;
  ASSERT_OK(trial_complete(&subject, &kernel, &failure));
  return kernel;
}

static void each_loader_walks_as_its_name_says(void **state) {
  (void)state;
  // For each row of the stage, the unit and the task of its two lines.
  static const char CYCLIC[] = "0a0b 1a1b 2a2b 3a3b 0c0d 1c1d 2c2d 3c3d ";
  static const char STRIDED[] = "0a1a 2a3a 0b1b 2b3b 0c1c 2c3c 0d1d 2d3d ";
  static const char *const WALKS[][3] = {
      {"sync-full-cyclic", "ordered", CYCLIC},
      {"sync-partial-cyclic", "ordered", CYCLIC},
      {"async-full-cyclic", "ordered", CYCLIC},
      {"async-partial-cyclic", "ordered", CYCLIC},
      {"sync-full-strided", "ordered", STRIDED},
      {"async-full-strided", "strided", STRIDED},
      {"async-partial-strided", "strided", STRIDED},
      {"sync-full-ordered", "ordered", "0a0c 1a1c 0b0d 1b1d 2a2c 3a3c 2b2d 3b3d "},
      {"sync-full-cyclic", "row-major", "0a2a 1a3a 0b2b 1b3b 0c2c 1c3c 0d2d 1d3d "},
  };
  for (size_t nth = 0; nth < TW_COUNT(WALKS); nth++) {
    const tw_kernel kernel = small_kernel(WALKS[nth][0], WALKS[nth][1]);
    const tw_walk_plan walk = tw_walk_plan_of(&kernel, &kernel.operands[TW_LHS]);
    char drawn[] = ".... .... .... .... .... .... .... .... ";
    for (uint32_t step = 0; step < 16; step++) {
      place line;
      assert_true(tw_find_line(&walk, step % 4, step / 4, &line));
      drawn[line.row * 5 + line.col] = "0123"[step % 4];
      drawn[line.row * 5 + line.col + 1] = "abcd"[step / 4];
    }
    assert_string_equal(drawn, WALKS[nth][2]);
  }
}

// With tiles of more lines than a plane has lanes, a cyclic walk shares a tile between planes.
static void a_tilewise_loader_gives_each_tile_to_one_plane(void **state) {
  (void)state;
  static const char *const LOADERS[] = {"sync-full-tilewise", "sync-partial-tilewise",
                                        "sync-full-cyclic"};
  for (size_t nth = 0; nth < TW_COUNT(LOADERS); nth++) {
    tw_kernel kernel = small_kernel(LOADERS[nth], "row-major");
    kernel.operands[TW_LHS].config.vector_size = 1;
    const tw_walk_plan walk = tw_walk_plan_of(&kernel, &kernel.operands[TW_LHS]);
    bool keeps_tiles = true;
    for (uint32_t step = 0; step < 32; step++) {
      place line;
      assert_true(tw_find_line(&walk, step % 4, step / 4, &line));
      keeps_tiles &= line.col / 2 == step % 4 / 2;
    }
    assert_int_equal(keeps_tiles, strstr(LOADERS[nth], "tilewise") != NULL);
  }
}

// On a device that has every transfer: two loaders differ in buffers, transfer or walk.
static void no_two_loaders_are_aliases(void **state) {
  (void)state;
  uintptr_t habits[TW_LOADER_COUNT][4] = {0};
  for (uint32_t loader = 0; loader < TW_LOADER_COUNT; loader++) {
    const tw_walk kind = tw_loader_info_of(loader)->walk;
    const bool has_tiles = kind >= TW_WALK_CYCLIC && kind <= TW_WALK_ORDERED;
    trial subject = trial_of(tw_profile_builtin("h100"), 0);
    trial_pin(&subject,
              "tile=register,swap=off,planes=2,partitions_m=2,tile_m=16,tile_k=16,stage_m=64,"
              "stage_k=32,lhs.vector_size=4,lhs.stage_layout=row-major,lhs.loader=%s,lhs.tiling=%s",
              tw_loader_name(loader), has_tiles ? "ordered" : "strided");
    tw_kernel kernel;
    ASSERT_OK(trial_complete(&subject, &kernel, &failure));
    const tw_operand *lhs = &kernel.operands[TW_LHS];
    habits[loader][0] = lhs->stage.num_stages > 1;
    habits[loader][1] = (uintptr_t)lhs->transfer;
    if (has_tiles) {
      const tw_walk_plan walk = tw_walk_plan_of(&kernel, lhs);
      place line;
      assert_true(tw_find_line(&walk, 45, 0, &line));
      habits[loader][2] = line.row;
      habits[loader][3] = line.col;
    }
    for (uint32_t other = 0; other < loader; other++)
      assert_memory_not_equal(habits[loader], habits[other], sizeof habits[0]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_loader_writes_each_line_once),
      cmocka_unit_test(each_loader_walks_as_its_name_says),
      cmocka_unit_test(a_tilewise_loader_gives_each_tile_to_one_plane),
      cmocka_unit_test(no_two_loaders_are_aliases),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
