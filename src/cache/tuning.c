#include "cache/tuning.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "base/file_lock.h"
#include "base/paths.h"
#include "cache/tuning_entry.h"

#define FORMAT_NAME "tilewright_tuning"
#define FORMAT_VERSION "1"

enum { KEY_COUNT = sizeof(tw_config) / sizeof(uint32_t), MAX_COMPLAINTS = 100, FILE_MODE = 0644 };

static const tw_location LOCATION = {"TILEWRIGHT_TUNING_FILE", &tw_config_folder,
                                     "tilewright/tuning.txt"};

tw_status tw_tuning_locate(const char *given, char path[TW_PATH_BYTES], tw_error *error) {
  return tw_path_locate(&LOCATION, given, path, error);
}

bool tw_tuning_is_named(const char *given) {
  return (given && *given) || tw_environment(LOCATION.own_variable);
}

// The next line that is not the format's; `line->data` is NULL past the last. Files that were
// joined repeat that line, and `*versioned` says whether there has been one.
static tw_status next_entry_line(tw_lines *lines, bool *versioned, tw_slice *line,
                                 tw_error *error) {
  while (tw_lines_next(lines, line)) {
    tw_slice version = *line;
    tw_slice name;
    tw_slice_split(&version, '=', &name);
    if (!tw_slice_is(name, FORMAT_NAME)) {
      if (*versioned) return TW_OK;
      return TW_FAIL(error, TW_INVALID_ARGUMENT,
                     "line %zu: a tuning file starts with \"" FORMAT_NAME " = " FORMAT_VERSION "\"",
                     lines->number);
    }
    version = tw_slice_trim(version);
    if (!tw_slice_is(version, FORMAT_VERSION)) {
      return TW_FAIL(
          error, TW_INVALID_ARGUMENT,
          "line %zu: the format is \"%.*s\", and this library knows only " FORMAT_VERSION,
          lines->number, TW_SLICE_ARGUMENTS(version));
    }
    *versioned = true;
  }
  line->data = NULL;
  return TW_OK;
}

tw_status tw_tuning_parse(const char *text, size_t length, const char *device,
                          tw_tuning_complaint complain, void *user, tw_tuning *tuning,
                          tw_error *error) {
  *tuning = (tw_tuning){0};
  const tw_key device_key = tw_tuning_device_key(tw_slice_of(device));
  tw_lines lines;
  TW_TRY(tw_lines_open(text, length, &lines, error));
  tw_text entries = {0};
  tw_status status = TW_OK;
  bool versioned = false;
  size_t complaints = 0;
  tw_slice line;
  while ((status = next_entry_line(&lines, &versioned, &line, error)) == TW_OK && line.data) {
    tw_tuning_entry entry;
    tw_error fault;
    if (tw_tuning_entry_parse(line, &entry, &fault) == TW_OK) {
      entry.line = lines.number;
      if (!tw_key_equal(entry.device, device_key)) continue;
      tw_text_append(&entries, (const char *)&entry, sizeof entry);
    } else if (complain && complaints++ < MAX_COMPLAINTS) {
      char message[TW_MESSAGE_CAPACITY + 32];
      (void)snprintf(message, sizeof message, "line %zu: %s", lines.number, fault.message);
      complain(user, message);
    }
  }
  if (status == TW_OK && entries.failed) status = TW_NO_MEMORY(error);
  *tuning = (tw_tuning){(tw_tuning_entry *)entries.data, entries.length / sizeof(tw_tuning_entry)};
  if (status != TW_OK) tw_tuning_release(tuning);
  return status;
}

static tw_status name_file(const char *path, const tw_error *cause, tw_error *error) {
  return TW_FAIL(error, cause->status == TW_OUT_OF_MEMORY ? TW_OUT_OF_MEMORY : TW_IO_FAILED,
                 "%s: %s", path, cause->message);
}

tw_status tw_tuning_load(const char *path, const char *device, tw_tuning_complaint complain,
                         void *user, tw_tuning *tuning, tw_error *error) {
  *tuning = (tw_tuning){0};
  if (tw_find_file(path) == ENOENT) return TW_OK;
  tw_text text;
  TW_TRY(tw_file_read(path, TW_TUNING_MAX_BYTES, &text, error));
  tw_error cause;
  const tw_status status =
      tw_tuning_parse(text.data, text.length, device, complain, user, tuning, &cause);
  free(text.data);
  return status == TW_OK ? TW_OK : name_file(path, &cause, error);
}

void tw_tuning_release(tw_tuning *tuning) {
  free(tuning->entries);
  *tuning = (tw_tuning){0};
}

static bool same_pins(const tw_pins *left, const tw_pins *right) {
  return memcmp(&left->given, &right->given, sizeof left->given) == 0 &&
         tw_pins_allow(left, &right->value);
}

static bool same_shape(const tw_tuning_entry *left, const tw_tuning_entry *right) {
  return memcmp(left->shape, right->shape, sizeof left->shape) == 0;
}

static bool same_class(const tw_tuning_entry *left, const tw_tuning_entry *right) {
  return memcmp(&left->class, &right->class, sizeof left->class) == 0;
}

size_t tw_tuning_find(const tw_tuning *tuning, const tw_workload *workload, const tw_pins *pins,
                      tw_pins *tuned) {
  const tw_tuning_entry wanted = tw_tuning_entry_of(workload, pins);
  size_t line = 0;
  int best_fit = 0;
  for (size_t nth = 0; nth < tuning->count; nth++) {
    const tw_tuning_entry *entry = &tuning->entries[nth];
    if (!same_class(entry, &wanted)) continue;
    // The best under pins may be slower than the default, so it serves only calls with those pins.
    const bool for_these_pins = same_pins(&entry->pinned, pins);
    if (!for_these_pins && !same_pins(&entry->pinned, &(tw_pins){0})) continue;
    const bool exact = same_shape(entry, &wanted);
    tw_pins config = entry->config;
    // How many parts fill the last wave is a matter of the exact shape.
    if (!exact && config.value.split_k) config.given.split_k = config.value.split_k = 0;
    const int fit = 2 * exact + for_these_pins;
    tw_pins merged;
    if (fit < best_fit || !tw_pins_merge(pins, &config, &merged)) continue;
    best_fit = fit;
    line = entry->line;
    *tuned = merged;
  }
  return line;
}

static bool same_place(const tw_tuning_entry *left, const tw_tuning_entry *right) {
  return tw_key_equal(left->device, right->device) && same_class(left, right) &&
         same_shape(left, right) && same_pins(&left->pinned, &right->pinned);
}

static tw_status rewrite(const tw_text *old, const char *device, const tw_tuning_entry *entry,
                         tw_text *fresh, tw_error *error) {
  tw_lines lines;
  TW_TRY(tw_lines_open(old->data, old->length, &lines, error));
  const char *copied = old->data;
  bool versioned = false;
  bool written = false;
  for (;;) {
    tw_slice line;
    TW_TRY(next_entry_line(&lines, &versioned, &line, error));
    if (!line.data) break;
    tw_tuning_entry other;
    if (tw_tuning_entry_parse(line, &other, NULL) != TW_OK || !same_place(&other, entry)) continue;
    tw_text_append(fresh, copied, (size_t)(line.data - copied));
    copied = line.data + line.length;
    if (!written) tw_tuning_entry_format(device, entry, fresh);
    written = true;
  }
  tw_text_append(fresh, copied, (size_t)(old->data + old->length - copied));
  if (!written) {
    const char *newline = strstr(old->data, "\r\n") ? "\r\n" : "\n";
    if (old->length && old->data[old->length - 1] != '\n') tw_text_printf(fresh, "%s", newline);
    if (!versioned) {
      tw_text_printf(fresh,
                     FORMAT_NAME " = " FORMAT_VERSION
                                 "%s# device | types | layout | alignment | shape | config%s",
                     newline, newline);
    }
    tw_tuning_entry_format(device, entry, fresh);
    tw_text_printf(fresh, "%s", newline);
  }
  if (fresh->failed) return TW_NO_MEMORY(error);
  if (fresh->length <= TW_TUNING_MAX_BYTES) return TW_OK;
  return TW_FAIL(error, TW_IO_FAILED, "it would grow past the limit of %d bytes",
                 TW_TUNING_MAX_BYTES);
}

tw_status tw_tuning_save(const char *path, const char *device, const tw_workload *workload,
                         const tw_pins *pins, const tw_config *config, tw_error *error) {
  tw_tuning_entry entry = tw_tuning_entry_of(workload, pins);
  entry.device = tw_tuning_device_key(tw_slice_of(device));
  if (config) entry.config = tw_pins_of(config);
  tw_file_lock lock;
  TW_TRY(tw_file_lock_take(path, FILE_MODE, &lock, error));
  tw_text old = {0};
  tw_text fresh = {0};
  tw_error cause;
  tw_status status = tw_file_read(path, TW_TUNING_MAX_BYTES, &old, error);
  if (status == TW_OK && rewrite(&old, device, &entry, &fresh, &cause) != TW_OK) {
    status = name_file(path, &cause, error);
  }
  const tw_text *written = config ? &fresh : &old;
  if (status == TW_OK && written->length > 0) {
    status = tw_file_write(path, written->data, written->length, FILE_MODE, error);
  }
  free(old.data);
  free(fresh.data);
  tw_unlock_file(&lock);
  return status;
}
