#include "common/summary.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tilewright/config.h>

#include "platform/compiler.h"

short_text config_value(const char *config, const char *key) {
  short_text value;
  tw_config_value(config, key, value.text, sizeof value.text);
  return value;
}

static unsigned long number_of(const char *config, const char *key) {
  return strtoul(config_value(config, key).text, NULL, 10);
}

static bool is_on(const char *config, const char *key) {
  return strcmp(config_value(config, key).text, "on") == 0;
}

TW_PRINTF(2, 3)
static void add(short_text *to, const char *format, ...) {
  const size_t used = strlen(to->text);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(to->text + used, sizeof to->text - used, format, arguments);
  va_end(arguments);
}

short_text summarise_config(const char *config) {
  short_text summary = config_value(config, "tile");
  if (!*summary.text) return summary;
  add(&summary, " %lux%lux%lu %s", number_of(config, "stage_m"), number_of(config, "stage_n"),
      number_of(config, "stage_k"), config_value(config, "pipeline").text);
  if (number_of(config, "split_k") > 1) add(&summary, " split_k=%lu", number_of(config, "split_k"));
  if (is_on(config, "swap")) add(&summary, " swap=on");
  if (number_of(config, "partitions_k") > 1)
    add(&summary, " partitions_k=%lu", number_of(config, "partitions_k"));
  if (number_of(config, "consumers") > 1) add(&summary, " consumers=2");
  if (is_on(config, "lhs.pack")) add(&summary, " lhs.pack=on");
  if (is_on(config, "rhs.pack")) add(&summary, " rhs.pack=on");
  return summary;
}

short_text describe_config(const char *config) {
  short_text words = config_value(config, "tile");
  if (!*words.text) return words;
  add(&words, " tiles%s in blocks of %lu x %lu x %lu, %s pipeline",
      is_on(config, "emulate") ? ", emulated," : "", number_of(config, "stage_m"),
      number_of(config, "stage_n"), number_of(config, "stage_k"),
      config_value(config, "pipeline").text);
  if (number_of(config, "stages") > 1) add(&words, " of %lu stages", number_of(config, "stages"));
  if (number_of(config, "split_k") > 1) {
    add(&words, ", k split in %lu", number_of(config, "split_k"));
  }
  if (is_on(config, "swap")) add(&words, ", operands swapped");
  if (number_of(config, "consumers") > 1) add(&words, ", two consumers");
  if (is_on(config, "lhs.pack")) add(&words, ", A packed");
  if (is_on(config, "rhs.pack")) add(&words, ", B packed");
  return words;
}
