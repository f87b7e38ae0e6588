#include "slots/config.h"
#include "slots/pipeline.h"
#include "slots/tile.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/random.h"
#include "unit.h"

static void assert_canonical(const char *text, const char *expected) {
  tw_pins pins;
  ASSERT_OK(tw_config_parse(text, &pins, &failure));
  char printed[TW_CONFIG_TEXT_CAPACITY];
  tw_pins_format(&pins, printed);
  assert_string_equal(printed, expected);
}

static void assert_refused(const char *text, const char *words) {
  ASSERT_FAILS(tw_config_parse(text, &(tw_pins){0}, &failure), TW_INVALID_CONFIG, words);
}

static tw_pins random_pins(uint64_t *random, bool all) {
  tw_pins pins = {0};
  const tw_config_key *key = NULL;
  for (size_t nth = 0; (key = tw_config_key_at(nth)); nth++) {
    for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
      if (!all && tw_random(random) % 2) continue;
      tw_config_set(&pins.given, key, side, 1);
      tw_config_set(&pins.value, key, side,
                    (uint32_t)tw_random_between(random, key->min, key->max));
    }
  }
  return pins;
}

static void any_pins_survive_printing_and_parsing(void **state) {
  (void)state;
  uint64_t random = 1;
  for (int round = 0; round < 2000; round++) {
    const tw_pins pins = random_pins(&random, round % 2);
    char text[TW_CONFIG_TEXT_CAPACITY];
    tw_pins_format(&pins, text);
    tw_pins parsed;
    ASSERT_OK(tw_config_parse(text, &parsed, &failure));
    assert_memory_equal(&parsed, &pins, sizeof pins);
  }
}

static void every_field_has_a_key(void **state) {
  (void)state;
  const tw_pins by_table = random_pins(&(uint64_t){1}, true);
  const tw_pins by_field = tw_pins_of(&by_table.value);
  assert_memory_equal(&by_table, &by_field, sizeof by_table);
}

static void the_longest_text_fits(void **state) {
  (void)state;
  size_t length = 0;
  const tw_config_key *key = NULL;
  for (size_t nth = 0; (key = tw_config_key_at(nth)); nth++) {
    size_t longest = (size_t)snprintf(NULL, 0, "%u", key->max);
    for (uint32_t value = key->min; key->value_name && value <= key->max; value++) {
      assert_string_not_equal(key->value_name(value), "?");
      if (strlen(key->value_name(value)) > longest) longest = strlen(key->value_name(value));
    }
    const size_t item = strlen(key->name) + strlen("=,") + longest;
    length += key->per_operand ? 2 * (strlen("lhs.") + item) : item;
  }
  assert_in_range(length, 1, TW_CONFIG_TEXT_CAPACITY);
}

static void names_stand_for_the_public_values(void **state) {
  (void)state;
  tw_pins pins;
  ASSERT_OK(
      tw_config_parse("lhs.loader=sync-full-ordered,rhs.loader=async-partial-tma,swizzle=64,"
                      "rhs.tiling=col-major,stage_dtype=bf16,pipeline=multistage,tile=wgmma",
                      &pins, &failure));
  const tw_config expected = {
      .tile = tw_tile_row(&tw_tile_wgmma),
      .pipeline = tw_pipeline_row_for(tw_pipeline_multistage, 3),
      .operands = {{.loader = TW_LOADER_SYNC_FULL_ORDERED,
                    .swizzle = TW_SWIZZLE_64,
                    .stage_dtype = TW_BF16},
                   {TW_TILING_COL_MAJOR, TW_LOADER_ASYNC_PARTIAL_TMA, TW_SWIZZLE_64,
                    .stage_dtype = TW_BF16}},
  };
  assert_memory_equal(&pins.value, &expected, sizeof expected);
}

static void spaces_case_and_empty_items_make_no_difference(void **state) {
  (void)state;
  assert_canonical(NULL, "");
  assert_canonical(" , ,", "");
  assert_canonical(",\tLHS . Tiling = Ordered ,, PLANES=04,\r\n", "planes=4,lhs.tiling=ordered");
  assert_canonical("lhs.padding=4,rhs.padding=4,planes=2,planes=2", "planes=2,padding=4");
}

static void a_prefixed_key_wins_in_any_order(void **state) {
  (void)state;
  assert_canonical("tiling=tma,rhs.tiling=strided", "lhs.tiling=tma,rhs.tiling=strided");
  assert_canonical("rhs.tiling=strided,tiling=tma", "lhs.tiling=tma,rhs.tiling=strided");
}

static void later_keys_are_off_only_in_a_text_with_every_earlier_key(void **state) {
  (void)state;
  tw_pins earlier = random_pins(&(uint64_t){1}, true);
  earlier.given.partitions_k = earlier.given.consumers = 0;
  earlier.given.operands[TW_LHS].pack = 0;
  earlier.value.operands[TW_RHS].pack = true;
  char text[TW_CONFIG_TEXT_CAPACITY];
  tw_pins_format(&earlier, text);
  tw_pins parsed;
  ASSERT_OK(tw_config_parse(text, &parsed, &failure));
  tw_config off = earlier.value;
  off.partitions_k = off.consumers = 1;
  off.operands[TW_LHS].pack = false;
  const tw_pins whole = tw_pins_of(&off);
  assert_memory_equal(&parsed, &whole, sizeof parsed);

  earlier.given.band = 0;
  tw_pins_format(&earlier, text);
  ASSERT_OK(tw_config_parse(text, &parsed, &failure));
  assert_memory_equal(&parsed.given, &earlier.given, sizeof parsed.given);
}

static void a_refusal_says_what_is_allowed(void **state) {
  (void)state;
  assert_refused("plains=4", "unknown config key \"plains\"; the keys are tile, tile_m");
  assert_refused("out.tiling=tma", "unknown config key \"out.tiling\"");
  assert_refused("lhs.planes=4", "drop the \"lhs.\"");
  assert_refused("rhs.swizzle=16", "rhs.swizzle cannot be \"16\"; it takes none, 32, 64, 128");
  assert_refused("planes=0", "1 to 1024");
  assert_refused("planes=4294967300", "1 to 1024");
  assert_refused("planes=", "1 to 1024");
  assert_refused("stage_dtype=q4_0", "f32, f64");
  assert_refused("planes", "not key=value");
  assert_refused("planes=4 stages=2", "commas separate");
  assert_refused("planes=4,planes=8", "planes is given twice");
  assert_refused("lhs.tiling=tma,lhs.tiling=ordered", "lhs.tiling is given twice");
}

static void pins_allow_only_what_keeps_them(void **state) {
  (void)state;
  tw_pins pins;
  ASSERT_OK(tw_config_parse("planes=4,rhs.padding=0", &pins, &failure));
  assert_true(tw_pins_allow(&pins, &(tw_config){.planes = 4, .operands[TW_LHS].padding = 8}));
  assert_false(tw_pins_allow(&pins, &(tw_config){.planes = 4, .operands[TW_RHS].padding = 8}));
  assert_false(tw_pins_allow(&pins, &(tw_config){.planes = 2}));
}

static void the_manual_has_a_row_for_each_key(void **state) {
  (void)state;
  tw_text manual;
  ASSERT_OK(tw_file_read("docs/config.md", 1 << 20, &manual, &failure));
  const tw_config_key *key = NULL;
  size_t keys = 0;
  for (; (key = tw_config_key_at(keys)); keys++) {
    char values[TW_CONFIG_TEXT_CAPACITY];
    tw_config_key_values(key, values);
    char row[2 * TW_CONFIG_TEXT_CAPACITY];
    snprintf(row, sizeof row, "| `%s` | %s | %s |\n", key->name, values, key->help);
    if (!strstr(manual.data, row)) fail_msg("docs/config.md lacks the row\n%s", row);
  }
  size_t rows = 0;
  for (const char *at = manual.data; (at = strstr(at + 1, "\n| `"));) rows++;
  assert_int_equal(rows, keys);
  free(manual.data);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_pins_survive_printing_and_parsing),
      cmocka_unit_test(every_field_has_a_key),
      cmocka_unit_test(the_longest_text_fits),
      cmocka_unit_test(names_stand_for_the_public_values),
      cmocka_unit_test(spaces_case_and_empty_items_make_no_difference),
      cmocka_unit_test(a_prefixed_key_wins_in_any_order),
      cmocka_unit_test(later_keys_are_off_only_in_a_text_with_every_earlier_key),
      cmocka_unit_test(a_refusal_says_what_is_allowed),
      cmocka_unit_test(pins_allow_only_what_keeps_them),
      cmocka_unit_test(the_manual_has_a_row_for_each_key),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
