#include "options/suite.h"

#include <stdlib.h>

#include "common/fail.h"
#include "common/input.h"
#include "options/typing.h"
#include "platform/strings.h"

// Cuts off the next line, whatever ends it, and tidies it without its comment.
static char *take_line(char **rest) {
  char *line = *rest;
  char *end = line + strcspn(line, "\r\n");
  *rest = *end ? end + 1 + (strncmp(end, "\r\n", 2) == 0) : NULL;
  *end = '\0';
  line[strcspn(line, "#")] = '\0';
  tidy_line(line);
  return line;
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
      TRY(spec_set(row, word, equals + 1, error));
    } else if (position < 3) {
      TRY(spec_set(row, POSITIONAL[position], word, error));
    } else {
      return REFUSE("\"%.80s\" is not of the form key=value", word);
    }
  }
  if (position < 2) {
    return REFUSE("a layout must follow the shape: nn, nt, tn or tt");
  }
  if (!row->config_count) row->config_count = default_configs;
  return spec_check(row, error);
}

static tw_status parse_rows(const problem_spec *defaults, suite *parsed, tw_error *error) {
  size_t listed = 0, room = 0;
  char *rest = parsed->words;
  for (size_t number = 1; rest; number++) {
    char *line = take_line(&rest);
    if (!*line || ++listed > MAX_SUITE_ROWS) continue;
    if (listed > room) {
      room = 2 * listed;
      problem_spec *grown = realloc(parsed->rows, room * sizeof *grown);
      if (!grown) return NO_MEMORY(error);
      parsed->rows = grown;
    }
    problem_spec *row = &parsed->rows[parsed->count++];
    *row = *defaults;
    if (parse_row(line, row, error) != TW_OK) return prefix_error(error, "line %zu", number);
  }
  if (listed >= 1 && listed <= MAX_SUITE_ROWS) return TW_OK;
  return REFUSE("it lists %zu problems, and a suite takes 1 to %d", listed, MAX_SUITE_ROWS);
}

tw_status suite_parse(const char *text, const problem_spec *defaults, suite *parsed,
                      tw_error *error) {
  *parsed = (suite){.words = strdup(text)};
  const tw_status status = parsed->words ? parse_rows(defaults, parsed, error) : NO_MEMORY(error);
  if (status != TW_OK) suite_release(parsed);
  return status;
}

tw_status suite_load(const char *path, const problem_spec *defaults, suite *loaded,
                     tw_error *error) {
  if (!path) {
    *loaded = (suite){.rows = malloc(sizeof *defaults), .count = 1};
    if (!loaded->rows) return NO_MEMORY(error);
    loaded->rows[0] = *defaults;
    return TW_OK;
  }
  char *text = NULL;
  TRY(read_text(path, MAX_SUITE_BYTES, &text, error));
  const tw_status status = suite_parse(text, defaults, loaded, error);
  free(text);
  if (status != TW_OK) prefix_error(error, "%s", path);
  return status;
}

void suite_release(suite *rows) {
  free(rows->rows);
  free(rows->words);
  *rows = (suite){0};
}
