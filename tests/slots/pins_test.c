// What the selector makes of pinned keys. Needs no device.
#include <stdio.h>

#include "base/numbers.h"
#include "base/random.h"
#include "combination.h"
#include "problem/dtype.h"
#include "sampling.h"
#include "unit.h"

static const char *const TARGETS[] = {"cpu", "portable-gpu", "h100"};
enum { SITUATIONS = TW_COUNT(TARGETS) * 32 };

// Each target with each layout of A, B and C, aligned or not, in f32 and f16.
static trial situation_at(uint32_t nth) {
  trial subject = trial_of(tw_profile_builtin(TARGETS[nth / 32]), nth);
  subject.spec.problem.c.layout = nth / 4 % 2;
  subject.spec.pitch = nth / 8 % 2 ? PITCH_ODD : PITCH_ALIGNED;
  subject.spec.problem.dtype = nth / 16 % 2 ? TW_F16 : TW_F32;
  return subject;
}

static void fail_trial(const trial *subject, const char *what) {
  char text[TRIAL_TEXT_CAPACITY];
  trial_format(subject, text);
  fail_msg("%s: %s: %s", subject->profile->name, text, what);
}

// Whatever is selected keeps the pins, is valid, and can be pinned again by its text.
static tw_status select_and_check(const trial *subject, tw_error *error) {
  tw_ranking ranking;
  const tw_status status = trial_select(subject, &ranking, error);
  if (status != TW_OK) return status;
  assert_true(ranking.count > 0);
  const tw_workload workload = trial_workload(subject);
  tw_pins pins;
  ASSERT_OK(tw_config_parse(subject->pins, &pins, &failure));
  for (size_t nth = 0; nth < ranking.count; nth++) {
    const tw_config *config = &ranking.candidates[nth].config;
    if (!tw_pins_allow(&pins, config)) fail_trial(subject, "a candidate drops a pin");
    tw_kernel kernel;
    if (tw_kernel_derive(&workload.signature, config, subject->profile, &kernel, error) != TW_OK)
      fail_trial(subject, error->message);
  }
  char text[TW_CONFIG_TEXT_CAPACITY];
  tw_config_format(&ranking.candidates[0].config, text);
  if (tw_config_parse(text, &pins, error) != TW_OK) fail_trial(subject, error->message);
  assert_memory_equal(&pins.value, &ranking.candidates[0].config, sizeof pins.value);
  return TW_OK;
}

static void assert_completed(const trial *subject) {
  tw_error error;
  if (select_and_check(subject, &error) != TW_OK) fail_trial(subject, error.message);
}

static bool loader_is(uint32_t loader, const char *word) {
  return strstr(tw_loader_name(loader), word);
}

static bool has_copy_engine(const trial *subject) {
  return subject->profile->features & TW_FEATURE_TMA;
}

// Whether one of the obstacles that truly stand has these words; any of them, for NULL.
static bool has_obstacle(const trial *subject, combination pinned, const char *message) {
  const bool is_tiled = pinned.tiling != TW_TILING_STRIDED;
  const bool is_direct = pinned.loader == TW_LOADER_DIRECT;
  const bool is_ordered = pinned.loader == TW_LOADER_SYNC_FULL_ORDERED;
  const bool is_tma = loader_is(pinned.loader, "tma");
  const tw_pipeline *pipeline = tw_pipeline_at(pinned.pipeline);
  const bool has_one_lhs = pipeline == &tw_pipeline_ordered && pinned.side == TW_LHS;
  const bool has_buffers = pipeline->fewest_stages > 1 && !has_one_lhs;
  const bool forbids_packs = strstr(subject->pins, "pack=off");
  const struct {
    bool stands;
    const char *words;
  } obstacles[] = {
      {pinned.tiling == TW_TILING_ORDERED && pinned.side == TW_RHS, "only Lhs is grouped"},
      {is_ordered && pinned.tiling != TW_TILING_ORDERED, "only with tiling=ordered"},
      {is_direct && is_tiled, "no stage to tile"},
      {loader_is(pinned.loader, "cooperative") && is_tiled, "only with tiling=strided"},
      {is_tma && is_tiled && pinned.tiling != TW_TILING_TMA, "use tiling=tma or strided"},
      // A pack cures this one, but it may still be the first that a refusal meets.
      {is_tma && subject->spec.pitch == PITCH_ODD && (message || forbids_packs),
       "multiples of 16 bytes"},
      {is_tma && !has_copy_engine(subject), "has no tma"},
      {pipeline == &tw_pipeline_naive && !is_direct, "has no stage to load"},
      {has_buffers && loader_is(pinned.loader, "full"), "fills the whole stage"},
      {pipeline == &tw_pipeline_simple && loader_is(pinned.loader, "partial"),
       "fills one of several buffers"},
      {has_one_lhs && !is_ordered, "one Lhs buffer is safe only"},
  };
  for (size_t nth = 0; nth < TW_COUNT(obstacles); nth++) {
    if (obstacles[nth].stands && (!message || strstr(message, obstacles[nth].words))) return true;
  }
  return false;
}

static void a_combination_is_completed_or_its_obstacle_is_named(void **state) {
  (void)state;
  enum { EVERY = 7 };
  uint32_t completed = 0;
  for (size_t nth = 0; nth < COMBINATIONS; nth++) {
    const combination pinned = combination_at(nth);
    for (uint32_t situation = 0; situation < SITUATIONS; situation++) {
      if (!is_sampled(situation + nth, EVERY)) continue;
      trial subject = situation_at(situation);
      trial_pin_combination(&subject, pinned);
      if (nth % 3 == 0) trial_pin(&subject, "pack=off");
      tw_error error;
      if (!has_obstacle(&subject, pinned, NULL)) {
        assert_completed(&subject);
        completed++;
      } else if ((situation + nth) % 31 == 0) {  // a refusal is slow: it tries every seed
        if (select_and_check(&subject, &error) == TW_OK) fail_trial(&subject, "it is not refused");
        if (!has_obstacle(&subject, pinned, error.message)) fail_trial(&subject, error.message);
      }
    }
  }
  assert_true(completed >= sampled_floor(900 * SITUATIONS, EVERY));
}

static void a_loader_and_its_usual_tiling_find_their_pipeline(void **state) {
  (void)state;
  static const char *const PAIRINGS[][5] = {
      {"sync-full-cyclic", "row-major", "col-major", "tma"},
      {"sync-partial-cyclic", "row-major", "col-major", "tma"},
      {"sync-full-tilewise", "row-major", "col-major", "tma"},
      {"sync-partial-tilewise", "row-major", "col-major", "tma"},
      {"async-full-cyclic", "row-major", "col-major", "tma"},
      {"async-partial-cyclic", "row-major", "col-major", "tma"},
      {"sync-full-strided", "strided"},
      {"async-full-cooperative", "strided"},
      {"async-full-strided", "strided"},
      {"async-partial-strided", "strided"},
      {"async-full-tma", "tma", "strided"},
      {"async-partial-tma", "tma", "strided"},
      {"sync-full-ordered", "ordered"},
  };
  static const char *const SIDES[] = {"lhs.", "rhs.", ""};
  for (uint32_t nth = 0; nth < SITUATIONS * TW_COUNT(PAIRINGS); nth++) {
    if (!is_sampled(nth, 5)) continue;
    const trial bare = situation_at(nth % SITUATIONS);
    const char *const *row = PAIRINGS[nth / SITUATIONS];
    if (strstr(row[0], "tma") && (!has_copy_engine(&bare) || bare.spec.pitch == PITCH_ODD))
      continue;
    for (size_t side = 0; side < (strstr(row[0], "ordered") ? 1 : TW_COUNT(SIDES)); side++) {
      for (const char *const *tiling = row + 1; *tiling; tiling++) {
        for (uint32_t planes = 1; planes <= 8; planes *= 2) {
          trial subject = bare;
          trial_pin(&subject, "%sloader=%s,%stiling=%s,planes=%u", SIDES[side], row[0], SIDES[side],
                    *tiling, planes);
          assert_completed(&subject);
        }
      }
    }
  }
}

static void direct_loaders_find_a_pipeline_with_no_stage(void **state) {
  (void)state;
  static const char *const TILES[][2] = {{"mi300", "mfma"}, {"intel-arc", "dpas"}, {"a100", "mma"}};
  for (size_t nth = 0; nth < TW_COUNT(TILES); nth++) {
    trial subject = trial_of(tw_profile_builtin(TILES[nth][0]), 0);
    subject.spec.problem.dtype = TW_F16;
    trial_pin(&subject, "tile=%s,loader=direct", TILES[nth][1]);
    assert_completed(&subject);
  }
}

static void a_refusal_is_about_the_pins_and_not_the_seed(void **state) {
  (void)state;
  static const char *const REFUSALS[][2] = {
      {"emulate=on", "multiplies f32 in fewer bits"},
      {"pipeline=double,stages=4", "has exactly 2"},
      {"plane_dim=7", "not a power of two"},
      {"writer=tma", "has no tma"},
      {"tile=wgmma", "has no wgmma"},
      {"partitions_m=128,partitions_n=16", "lead to planes=2048"},
      {"lhs.loader=sync-full-tilewise,planes=3,partitions_m=1,tile_m=8,stage_m=32,tile_k=4,stage_k="
       "8,swap=off",
       "3 planes do not divide the stage's 8 tiles"},
  };
  for (size_t nth = 0; nth < TW_COUNT(REFUSALS); nth++) {
    trial subject = trial_of(tw_profile_builtin("portable-gpu"), 0);
    trial_pin(&subject, "%s", REFUSALS[nth][0]);
    tw_error error;
    if (select_and_check(&subject, &error) == TW_OK) fail_trial(&subject, "it is not refused");
    if (!strstr(error.message, REFUSALS[nth][1])) fail_trial(&subject, error.message);
  }
}

static void pin_value(trial *subject, const tw_config_key *key, tw_side side, uint32_t value) {
  tw_pins pins;
  ASSERT_OK(tw_config_parse(subject->pins, &pins, &failure));
  tw_config_set(&pins.value, key, side, value);
  tw_config_set(&pins.given, key, side, 1);
  tw_pins_format(&pins, subject->pins);
}

// The drawn config shows that a kernel with that pin exists.
static void any_one_key_of_a_valid_config_is_completed(void **state) {
  (void)state;
  uint64_t random = 1;
  for (uint32_t drawn = 0; drawn < sampled_floor(100, 4);) {
    const trial bare = situation_at(tw_random(&random) % SITUATIONS);
    trial whole = bare;
    trial_pin_combination(&whole, combination_at(tw_random(&random) % COMBINATIONS));
    if (trial_draw(&whole, random, NULL) != TW_OK) continue;
    drawn++;
    tw_pins pins;
    ASSERT_OK(tw_config_parse(whole.pins, &pins, &failure));
    const tw_config_key *key = NULL;
    for (size_t nth = 0; (key = tw_config_key_at(nth / 2)); nth++) {
      trial subject = whole;
      subject.pins[0] = '\0';
      pin_value(&subject, key, nth % 2, tw_config_get(&pins.value, key, nth % 2));
      assert_completed(&subject);
    }
  }
}

static uint32_t awkward_value(const tw_config_key *key, uint64_t *random) {
  if (key->value_name) return tw_random_between(random, key->min, key->max);
  const uint32_t values[] = {key->min, key->max, tw_random_between(random, key->min, key->max),
                             tw_random_between(random, 1, 9), 1U << tw_random(random) % 9};
  const uint32_t value = values[tw_random(random) % TW_COUNT(values)];
  return TW_MIN(value, key->max);
}

static void any_pins_are_kept_or_refused_with_a_reason(void **state) {
  (void)state;
  static const tw_dtype DTYPES[] = {TW_F32, TW_F64, TW_F16, TW_BF16, TW_E4M3, TW_I8};
  size_t keys = 1;
  size_t profiles = 1;
  while (tw_config_key_at(keys)) keys++;
  while (tw_profile_builtin_name(profiles)) profiles++;
  uint64_t random = 2;
  uint32_t completed = 0;
  const size_t draws = sampled_floor(10000, 5);
  for (uint32_t nth = 0; nth < draws; nth++) {
    trial subject = situation_at(tw_random(&random) % SITUATIONS);
    subject.profile = tw_profile_builtin(tw_profile_builtin_name(nth % profiles));
    tw_problem *problem = &subject.spec.problem;
    problem->dtype = DTYPES[tw_random(&random) % TW_COUNT(DTYPES)];
    problem->precision = tw_random(&random) % 3;
    if (problem->dtype == TW_F16 && problem->b.layout == TW_COL_MAJOR &&
        subject.spec.pitch != PITCH_ODD)
      problem->b.dtype = tw_random_between(&random, TW_I4, TW_IQ4_XS);
    for (int64_t count = tw_random_between(&random, 1, nth % 10 ? 4 : 30); count > 0; count--) {
      const tw_config_key *key = tw_config_key_at(tw_random(&random) % keys);
      pin_value(&subject, key, tw_random(&random) % 2, awkward_value(key, &random));
    }
    tw_error error = {0};
    const tw_status status = select_and_check(&subject, &error);
    completed += status == TW_OK;
    if (status == TW_OK) continue;
    assert_in_range(status, TW_INVALID_CONFIG, TW_OUT_OF_MEMORY);
    assert_true(strlen(error.message) > 20);
  }
  assert_true(completed >= draws / 4);
  assert_true(draws - completed >= draws / 4);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_combination_is_completed_or_its_obstacle_is_named),
      cmocka_unit_test(a_loader_and_its_usual_tiling_find_their_pipeline),
      cmocka_unit_test(direct_loaders_find_a_pipeline_with_no_stage),
      cmocka_unit_test(a_refusal_is_about_the_pins_and_not_the_seed),
      cmocka_unit_test(any_one_key_of_a_valid_config_is_completed),
      cmocka_unit_test(any_pins_are_kept_or_refused_with_a_reason),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
