#include "suite.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "base/lines.h"
#include "messages.h"

// Takes one character in lower case. Every kind of space reads as ' ', and a times sign as 'x'.
static char take_character(tw_slice *line) {
  static const struct {
    char utf8[3];
    char plain;
  } LOOKALIKES[] = {{"\xC2\xA0", ' '}, {"\xC3\x97", 'x'}};
  const unsigned char first = (unsigned char)line->data[0];
  char taken = isspace(first) ? ' ' : (char)tolower(first);
  size_t length = 1;
  for (size_t nth = 0; nth < 2 && line->length >= 2; nth++) {
    if (memcmp(line->data, LOOKALIKES[nth].utf8, 2) != 0) continue;
    taken = LOOKALIKES[nth].plain;
    length = 2;
  }
  *line = (tw_slice){line->data + length, line->length - length};
  return taken;
}

// Copies a line, keeping only the spaces that part two words. Returns the end of the copy.
static char *tidy_line(tw_slice line, char *copy) {
  bool in_shape = true;
  bool after_space = false;
  char previous = ',';
  while (line.length) {
    const char next = take_character(&line);
    if (next == ' ') {
      after_space = true;
      continue;
    }
    const char *joiners = in_shape ? "x=," : "=,";
    if (after_space && !strchr(joiners, previous) && !strchr(joiners, next)) {
      *copy++ = ' ';
      in_shape = false;
    }
    after_space = false;
    *copy++ = previous = next;
  }
  *copy = '\0';
  return copy + 1;
}

static tw_status parse_row(char *line, problem_spec *row, tw_error *error) {
  static const char *const POSITIONAL[] = {"shape", "layout", "batch"};
  const size_t default_configs = row->config_count;
  row->config_count = 0;
  size_t position = 0;
  for (char *word = strsep(&line, " "); word; word = strsep(&line, " "), position++) {
    char *equals = strchr(word, '=');
    if (equals && position >= 2) {
      *equals = '\0';
      TW_TRY(spec_set(row, word, equals + 1, error));
    } else if (position < 3) {
      TW_TRY(spec_set(row, POSITIONAL[position], word, error));
    } else {
      return TW_FAIL(error, TW_INVALID_ARGUMENT, "\"%.80s\" is not of the form key=value", word);
    }
  }
  if (position < 2) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "a layout must follow the shape: nn, nt, tn or tt");
  }
  if (!row->config_count) row->config_count = default_configs;
  return TW_OK;
}

static tw_status parse_rows(tw_lines lines, const problem_spec *defaults, suite *parsed,
                            tw_error *error) {
  char *words = parsed->words;
  for (tw_slice line; tw_lines_next(&lines, &line); parsed->count++) {
    char *next = tidy_line(line, words);
    parsed->rows[parsed->count] = *defaults;
    const tw_status status = parse_row(words, &parsed->rows[parsed->count], error);
    if (status != TW_OK) return prefix_error(error, "line %zu", lines.number);
    words = next;
  }
  return TW_OK;
}

tw_status suite_parse(const char *text, size_t length, const problem_spec *defaults, suite *parsed,
                      tw_error *error) {
  *parsed = (suite){0};
  tw_lines lines;
  TW_TRY(tw_lines_open(text, length, &lines, error));
  size_t count = 0;
  tw_slice line;
  for (tw_lines counted = lines; tw_lines_next(&counted, &line);) count++;
  if (count < 1 || count > MAX_SUITE_ROWS) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "it lists %zu problems, and a suite takes 1 to %d",
                   count, MAX_SUITE_ROWS);
  }
  parsed->rows = calloc(count, sizeof *parsed->rows);
  parsed->words = malloc(length + 1);
  const tw_status status = parsed->rows && parsed->words
                               ? parse_rows(lines, defaults, parsed, error)
                               : TW_NO_MEMORY(error);
  if (status != TW_OK) suite_release(parsed);
  return status;
}

tw_status suite_load(const char *path, const problem_spec *defaults, suite *loaded,
                     tw_error *error) {
  if (!path) {
    *loaded = (suite){.rows = malloc(sizeof *defaults), .count = 1};
    if (!loaded->rows) return TW_NO_MEMORY(error);
    loaded->rows[0] = *defaults;
    return TW_OK;
  }
  tw_text contents;
  TW_TRY(tw_file_read(path, MAX_SUITE_BYTES, &contents, error));
  const tw_status status = suite_parse(contents.data, contents.length, defaults, loaded, error);
  free(contents.data);
  if (status != TW_OK) prefix_error(error, "%s", path);
  return status;
}

void suite_release(suite *rows) {
  free(rows->rows);
  free(rows->words);
  *rows = (suite){0};
}
