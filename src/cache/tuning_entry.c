#include "cache/tuning_entry.h"

#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "platform/compiler.h"
#include "problem/dtype.h"

enum { DEVICE, TYPES, LAYOUT, ALIGNMENT, SHAPE, CONFIG, PINNED, FIELD_COUNT };

static const char *const PRECISION_NAMES[] = {[TW_PRECISION_TF32] = "tf32",
                                              [TW_PRECISION_TF32X3] = "tf32x3",
                                              [TW_PRECISION_F16] = "f16",
                                              [TW_PRECISION_BF16] = "bf16",
                                              [TW_PRECISION_I8] = "i8"};

// Rounds up to 1, 2, 3, 4, 6, 8, 12, 16, 24 and so on.
static uint32_t extent_class(uint32_t extent) {
  if (extent <= 2) return extent;
  const uint64_t step = (1ULL << tw_highest_bit_place(extent - 1)) / 2;
  return (uint32_t)TW_MIN(tw_round_up(extent, step), UINT32_MAX);
}

static void classify_shape(tw_tuning_entry *entry) {
  for (size_t dim = 0; dim < TW_SHAPE_RANK; dim++) {
    entry->class.shape[dim] = extent_class(entry->shape[dim]);
  }
}

// 0 for all but letters and digits. It is not isalnum(), which follows the caller's locale.
static char folded(char byte) {
  if (byte >= 'A' && byte <= 'Z') return (char)(byte - 'A' + 'a');
  return (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') ? byte : '\0';
}

tw_key tw_tuning_device_key(tw_slice name) {
  char letters[256];
  size_t count = 0;
  for (size_t at = 0; at < name.length && count < sizeof letters; at++) {
    if (folded(name.data[at])) letters[count++] = folded(name.data[at]);
  }
  return tw_key_of(count ? letters : "", count);
}

tw_tuning_entry tw_tuning_entry_of(const tw_workload *workload, const tw_pins *pinned) {
  const tw_signature *signature = &workload->signature;
  const tw_doubling doubling = tw_doubling_in(signature);
  tw_tuning_entry entry = {
      .class = {.precision = signature->precision, .alignment = TW_MAX_ALIGNMENT},
      .shape = {workload->m / doubling.m, workload->n / doubling.n, workload->k / doubling.k,
                workload->batches},
      .pinned = *pinned,
  };
  for (size_t nth = 0; nth < 3; nth++) {
    const tw_operand_class *matrix = nth < 2 ? &signature->operands[nth] : &signature->out;
    entry.class.dtypes[nth] = tw_callers_dtype(signature, matrix->dtype);
    entry.class.layouts[nth] = matrix->layout;
    entry.class.scaled |= matrix->scale_dtype || matrix->zero_point_dtype;
    entry.class.alignment = TW_MIN(entry.class.alignment, matrix->alignment);
  }
  classify_shape(&entry);
  return entry;
}

static tw_status bad_field(const char *name, tw_slice field, const char *expected,
                           tw_error *error) {
  return TW_FAIL(error, TW_INVALID_ARGUMENT, "the %s is \"%.*s\"; expected %s", name,
                 TW_SLICE_ARGUMENTS(field), expected);
}

static tw_dtype dtype_named(tw_slice word) {
  for (tw_dtype dtype = TW_F32; (int)dtype < TW_DTYPE_COUNT; dtype++) {
    if (tw_slice_is(word, tw_dtype_info_of(dtype)->name)) return dtype;
  }
  return TW_DTYPE_DEFAULT;
}

static tw_precision precision_named(tw_slice word) {
  for (size_t precision = TW_PRECISION_TF32; precision < TW_COUNT(PRECISION_NAMES); precision++) {
    if (tw_slice_is(word, PRECISION_NAMES[precision])) return (tw_precision)precision;
  }
  return TW_PRECISION_FULL;
}

static bool parse_types(tw_slice rest, tw_workload_class *class) {
  size_t count = 0;
  for (bool more = true; more; count++) {
    tw_slice word;
    more = tw_slice_split(&rest, ',', &word);
    if (count < 3) {
      class->dtypes[count] = dtype_named(word);
      if (!class->dtypes[count]) return false;
    } else if (tw_slice_is(word, "scaled")) {
      class->scaled = true;
    } else {
      class->precision = precision_named(word);
      if (!class->precision) return false;
    }
  }
  return count >= 3;
}

static bool parse_layouts(tw_slice rest, tw_workload_class *class) {
  for (size_t nth = 0; nth < 3; nth++) {
    const int letter = rest.length ? folded(rest.data[0]) : 0;
    if (letter != 'n' && letter != 't') return false;
    class->layouts[nth] = letter == 'n' ? TW_ROW_MAJOR : TW_COL_MAJOR;
    rest = tw_slice_trim((tw_slice){rest.data + 1, rest.length - 1});
  }
  return rest.length == 0;
}

static bool parse_shape(tw_slice field, uint32_t shape[TW_SHAPE_RANK]) {
  size_t count = 0;
  shape[TW_SHAPE_RANK - 1] = 1;
  for (size_t start = 0, at = 0; at <= field.length; at++) {
    if (at < field.length && folded(field.data[at]) != 'x') continue;
    uint64_t extent = 0;
    if (count == TW_SHAPE_RANK ||
        !tw_slice_to_number(tw_slice_trim((tw_slice){field.data + start, at - start}), &extent) ||
        extent > UINT32_MAX) {
      return false;
    }
    shape[count++] = (uint32_t)extent;
    start = at + 1;
  }
  return count >= TW_SHAPE_RANK - 1;
}

static tw_status parse_pins(tw_slice field, tw_pins *pins, tw_error *error) {
  char text[4 * TW_CONFIG_TEXT_CAPACITY];
  if (field.length >= sizeof text) {
    return TW_FAIL(error, TW_INVALID_CONFIG, "a config of %zu bytes is past the limit of %zu",
                   field.length, sizeof text - 1);
  }
  memcpy(text, field.data, field.length);
  text[field.length] = '\0';
  return tw_config_parse(text, pins, error);
}

tw_status tw_tuning_entry_parse(tw_slice line, tw_tuning_entry *entry, tw_error *error) {
  tw_slice fields[FIELD_COUNT] = {[PINNED] = {"", 0}};
  size_t count = 0;
  bool more = true;
  while (more && count < FIELD_COUNT) more = tw_slice_split(&line, '|', &fields[count++]);
  if (more || count <= CONFIG) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT,
                   "there are too %s fields; expected device | types | layout | alignment | shape "
                   "| config, and perhaps | pinned keys",
                   more ? "many" : "few");
  }
  *entry = (tw_tuning_entry){.device = tw_tuning_device_key(fields[DEVICE])};
  if (fields[DEVICE].length == 0) return bad_field("device", fields[DEVICE], "its name", error);
  if (!parse_types(fields[TYPES], &entry->class)) {
    return bad_field("list of types", fields[TYPES],
                     "those of A, B and the output, as in f16,f16,f32", error);
  }
  if (!parse_layouts(fields[LAYOUT], &entry->class)) {
    return bad_field("layout", fields[LAYOUT], "n or t for each of A, B and the output", error);
  }
  uint64_t alignment = 0;
  if (!tw_slice_to_number(fields[ALIGNMENT], &alignment) || !tw_is_power_of_two(alignment) ||
      alignment > TW_MAX_ALIGNMENT) {
    return bad_field("alignment", fields[ALIGNMENT], "1, 2, 4, 8 or 16", error);
  }
  entry->class.alignment = (uint32_t)alignment;
  if (!parse_shape(fields[SHAPE], entry->shape)) {
    return bad_field("shape", fields[SHAPE], "MxNxK or MxNxKxBATCHES", error);
  }
  classify_shape(entry);
  TW_TRY(parse_pins(fields[CONFIG], &entry->config, error));
  if (memcmp(&entry->config, &(tw_pins){0}, sizeof(tw_pins)) == 0) {
    return bad_field("config", fields[CONFIG], "key=value", error);
  }
  return parse_pins(fields[PINNED], &entry->pinned, error);
}

void tw_tuning_entry_format(const char *device, const tw_tuning_entry *entry, tw_text *text) {
  const tw_workload_class *class = &entry->class;
  // A driver's name for a device might hold a separator, a comment sign or a line break.
  for (const char *at = *device ? device : "-"; *at; at++) {
    tw_text_append(text, folded(*at) || (*at == ' ' && at != device) ? at : "-", 1);
  }
  for (size_t nth = 0; nth < 3; nth++) {
    tw_text_printf(text, "%s%s", nth ? "," : " | ", tw_dtype_info_of(class->dtypes[nth])->name);
  }
  if (class->precision) tw_text_printf(text, ",%s", PRECISION_NAMES[class->precision]);
  tw_text_printf(text, "%s | ", class->scaled ? ",scaled" : "");
  for (size_t nth = 0; nth < 3; nth++) {
    tw_text_append(text, class->layouts[nth] == TW_ROW_MAJOR ? "n" : "t", 1);
  }
  tw_text_printf(text, " | %u | %ux%ux%u", class->alignment, entry->shape[0], entry->shape[1],
                 entry->shape[2]);
  if (entry->shape[3] != 1) tw_text_printf(text, "x%u", entry->shape[3]);
  char pins[TW_CONFIG_TEXT_CAPACITY];
  tw_pins_format(&entry->config, pins);
  tw_text_printf(text, " | %s", pins);
  tw_pins_format(&entry->pinned, pins);
  if (*pins) tw_text_printf(text, " | %s", pins);
}
