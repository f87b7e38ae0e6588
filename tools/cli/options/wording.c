#include "options/wording.h"

#include <stdio.h>
#include <string.h>

#include "common/numbers.h"

static const char FIELD_LETTERS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";

// A lone "a" is the operand only where a verb follows, or nothing does.
static bool follows_subject(const char *rest) {
  static const char *const VERBS[] = {" is ", " has ", " cannot ", " needs ", " overflows"};
  for (size_t nth = 0; nth < COUNT(VERBS); nth++) {
    if (strncmp(rest, VERBS[nth], strlen(VERBS[nth])) == 0) return true;
  }
  return !*rest;
}

static const char *words_for(const char *field, size_t length, const problem_spec *spec) {
  const char *scaling = spec->zero_points ? "--zero-points" : "the scaling of --rhs-format";
  if (spec->scale_block) scaling = "--scale-block";
  if (spec->rhs_scales.is_given) scaling = "--rhs-scales";
  if (spec->scales_file) scaling = "--scales";
  const char *result = spec->out_dtype ? "the result (--out-dtype)" : "the result";
  const char *rhs = spec->dtype ? "B (--dtype)" : "B";
  const char *const NAMES[][2] = {
      {"a", spec->dtype ? "A (--dtype)" : "A"},
      {"b", spec->rhs_format ? "B (--rhs-format)" : rhs},
      {"c", result},
      {"d", result},
      {"a.layout", "the first letter of --layout"},
      {"b.layout", "the second letter of --layout"},
      {"a_scaling", "--lhs-scales"},
      {"a_scaling.scales", "--lhs-scales"},
      {"b_scaling", scaling},
      {"b_scaling.scales", scaling},
      {"b_scaling.zero_points", "--zero-points"},
      {"b_scaling.zero_points.dtype", "--zero-points"},
      {"TW_ROW_MAJOR", "n"},
      {"TW_COL_MAJOR", "t"},
  };
  if (length == 1 && !follows_subject(field + 1)) return NULL;
  for (size_t nth = 0; nth < COUNT(NAMES); nth++) {
    const char *name = NAMES[nth][0];
    if (strlen(name) == length && strncmp(field, name, length) == 0) return NAMES[nth][1];
  }
  return NULL;
}

// The command has no workspace to pass.
static void reword_advice(tw_error *error) {
  char *advice = strstr(error->message, "; pass a ");
  if (!advice) return;
  snprintf(advice, sizeof error->message - (size_t)(advice - error->message),
           "; pin a smaller split_k in --config");
}

tw_status in_option_words(tw_status status, const problem_spec *spec, tw_error *error) {
  // A compiler's log and a file's name are not ours to reword.
  if (status == TW_OK || status == TW_COMPILE_FAILED || status == TW_IO_FAILED) return status;
  const tw_error cause = *error;
  size_t used = 0;
  for (const char *at = cause.message; *at && used < sizeof error->message;) {
    const size_t length = MAX(strspn(at, FIELD_LETTERS), 1);
    const char *words = words_for(at, length, spec);
    used += (size_t)snprintf(error->message + used, sizeof error->message - used, "%.*s",
                             (int)(words ? strlen(words) : length), words ? words : at);
    at += length;
  }
  reword_advice(error);
  return status;
}
