// A sample of the sweep that has every valid pair of an operand's side, tiling, loader, pipeline
// and planes. Each kernel covers two combinations, one for each operand.
#include <stdio.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "run_trial.h"
#include "sampling.h"
#include "unit.h"

enum { FACTORS = 5, MOST_VALUES = 16, MOST_KERNELS = 128 };

typedef struct sample {
  tw_profile profile;
  bool is_valid[COMBINATIONS];
  bool is_covered[FACTORS][MOST_VALUES][FACTORS][MOST_VALUES];
  trial undrawn[MOST_KERNELS], trials[MOST_KERNELS];
  size_t count;
} sample;

// Counts the combination's pairs that are not covered yet, and covers them if asked to.
static uint32_t new_pairs(sample *chosen, combination pinned, bool cover) {
  const uint32_t values[FACTORS] = {pinned.side, pinned.tiling, pinned.loader, pinned.pipeline,
                                    pinned.planes};
  uint32_t count = 0;
  for (int first = 0; first < FACTORS; first++) {
    for (int second = 0; second < first; second++) {
      bool *is_covered = &chosen->is_covered[first][values[first]][second][values[second]];
      count += !*is_covered;
      *is_covered |= cover;
    }
  }
  return count;
}

static bool accepts(trial subject, combination pinned) {
  trial_pin_combination(&subject, pinned);
  tw_ranking ranking;
  return trial_select(&subject, &ranking, NULL) == TW_OK;
}

// Adds the combination that covers most, for the operand that `partner` leaves. False if none does.
static bool add_best(sample *chosen, trial *subject, const combination *partner,
                     combination *best) {
  uint32_t most = 0;
  for (size_t nth = 0; nth < COMBINATIONS; nth++) {
    const combination next = combination_at(nth);
    if (!chosen->is_valid[nth] || new_pairs(chosen, next, false) <= most) continue;
    if (partner && (next.side == partner->side || next.pipeline != partner->pipeline ||
                    next.planes != partner->planes || !accepts(*subject, next)))
      continue;
    most = new_pairs(chosen, next, false);
    *best = next;
  }
  if (most == 0) return false;
  new_pairs(chosen, *best, true);
  trial_pin_combination(subject, *best);
  return true;
}

static void choose_combinations(sample *chosen) {
  for (size_t nth = 0; nth < COMBINATIONS; nth++)
    chosen->is_valid[nth] = accepts(trial_of(&chosen->profile, 0), combination_at(nth));
  for (;; chosen->count++) {
    assert_true(chosen->count < MOST_KERNELS);
    trial *subject = &chosen->undrawn[chosen->count];
    *subject = trial_of(&chosen->profile, chosen->count);
    combination first;
    combination second;
    if (!add_best(chosen, subject, NULL, &first)) return;
    add_best(chosen, subject, &first, &second);
  }
}

static bool has_value(const sample *chosen, const char *text) {
  tw_pins wanted;
  ASSERT_OK(tw_config_parse(text, &wanted, &failure));
  for (size_t nth = 0; nth < chosen->count; nth++) {
    tw_pins pins;
    ASSERT_OK(tw_config_parse(chosen->trials[nth].pins, &pins, &failure));
    if (tw_pins_allow(&wanted, &pins.value)) return true;
  }
  return false;
}

static const char *missing_variant(const sample *chosen) {
  static const char *const VARIANTS[] = {
      "tile=register",   "tile=vecmat",    "tile=mma",       "plane_dim=1",     "plane_dim=8",
      "plane_dim=16",    "plane_dim=32",   "plane_dim=64",   "schedule=row",    "schedule=col",
      "schedule=banded", "persistent=on",  "split_k=2",      "teams=2",         "swap=on",
      "writer=staged",   "lhs.swizzle=32", "lhs.swizzle=64", "lhs.swizzle=128", "rhs.padding=1",
      "lhs.padding=4",   "lhs.pack=on",    "rhs.pack=on",    "partitions_k=2"};
  for (size_t nth = 0; nth < TW_COUNT(VARIANTS); nth++) {
    if (!has_value(chosen, VARIANTS[nth])) return VARIANTS[nth];
  }
  return NULL;
}

// Fails the test unless the sample has every variant. The caller frees it.
static sample *draw_sample(const test_device *device) {
  sample *chosen = test_allocate(sizeof *chosen);
  chosen->profile = prepare_for_trials(device);
  choose_combinations(chosen);
  uint32_t pairs = 0;
  for (size_t nth = 0; nth < sizeof chosen->is_covered; nth++)
    pairs += ((bool *)chosen->is_covered)[nth];
  print_message("%zu kernels cover %u pairs\n", chosen->count, pairs);
  assert_true(pairs >= (chosen->profile.features & TW_FEATURE_TMA ? 296 : 273));
  for (uint64_t seed = 0; seed == 0 || missing_variant(chosen); seed++) {
    if (seed == 20) fail_msg("no draw has %s", missing_variant(chosen));
    for (size_t nth = 0; nth < chosen->count; nth++) {
      chosen->trials[nth] = chosen->undrawn[nth];
      ASSERT_OK(trial_draw(&chosen->trials[nth], seed << 32 | nth, &failure));
    }
  }
  return chosen;
}

static void kernels_with_every_valid_pair_and_every_variant_are_exact(void **state) {
  enum { EVERY = 10 };
  sample *chosen = draw_sample(*state);
  size_t right = 0;
  size_t wrong = 0;
  for (size_t nth = 0; nth < chosen->count; nth++) {
    if (!is_sampled(nth, EVERY)) continue;
    const trial *subject = &chosen->trials[nth];
    tw_error error;
    if (trial_run(*state, subject, &error) == TW_OK) {
      right++;
      continue;
    }
    wrong++;
    char text[TRIAL_TEXT_CAPACITY];
    trial_format(subject, text);
    print_error("%s\n  %s\n", error.message, text);
  }
  free(chosen);
  assert_int_equal(wrong, 0);
  assert_true(right >= sampled_floor(30, EVERY));
}

// Each unit has one line of each stage, and only some of them lie past the edge of k.
static void units_that_diverge_in_the_ring_each_go_their_own_way(void **state) {
  const tw_profile profile = prepare_for_trials(*state);
  trial subject = trial_of(&profile, 2);
  trial_pin(&subject,
            "tile=register,tile_m=32,tile_n=16,tile_k=4,stage_m=64,stage_n=64,stage_k=8,planes=8,"
            "partitions_m=2,plane_dim=32,lanes_m=8,pipeline=double,loader=sync-partial-cyclic,"
            "split_k=0,swap=off,vector_size=2,stage_layout=row-major,tiling=strided");
  ASSERT_OK(trial_run(*state, &subject, &failure));
}

// Only the first lanes have a column of the last patch to copy, in a loop that a CPU can vectorise.
static void units_that_diverge_in_the_writer_each_go_their_own_way(void **state) {
  const tw_profile profile = prepare_for_trials(*state);
  trial subject = trial_of(&profile, 3);
  subject.spec.pitch = PITCH_ODD;
  trial_pin(&subject,
            "tile=register,tile_m=16,tile_n=32,tile_k=2,stage_m=96,stage_n=32,stage_k=6,planes=3,"
            "partitions_m=3,plane_dim=32,lanes_m=4,pipeline=simple,loader=sync-full-strided,"
            "writer=staged,persistent=on,occupancy=4,split_k=0,swap=off,lhs.tiling=strided,"
            "rhs.tiling=tma,lhs.swizzle=128,lhs.padding=4,lhs.vector_size=4,rhs.vector_size=1,"
            "lhs.stage_layout=col-major,rhs.stage_layout=row-major");
  ASSERT_OK(trial_run(*state, &subject, &failure));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(kernels_with_every_valid_pair_and_every_variant_are_exact),
      cmocka_unit_test(units_that_diverge_in_the_ring_each_go_their_own_way),
      cmocka_unit_test(units_that_diverge_in_the_writer_each_go_their_own_way),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
