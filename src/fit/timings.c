#include "fit/timings.h"

#include "base/numbers.h"
#include "fit/list.h"
#include "platform/strings.h"
#include "problem/problem.h"
#include "select/cost_lines.h"
#include "select/profile_file.h"

#define REFUSE(...) TW_FAIL(error, TW_INVALID_ARGUMENT, __VA_ARGS__)

enum { MAX_PROFILES = 64, MAX_ROWS = 200000, MAX_SPLIT_K = 4096 };
static const double LEAST_MICROSECONDS = 1e-3;
static const double MOST_MICROSECONDS = 1e9;

tw_status tw_timings_create(tw_problem_reader *read_problem, tw_timings **timings,
                            tw_error *error) {
  *timings = calloc(1, sizeof **timings);
  if (!*timings) return TW_NO_MEMORY(error);
  (*timings)->read_problem = read_problem;
  return TW_OK;
}

void tw_timings_destroy(tw_timings *timings) {
  if (!timings) return;
  for (size_t nth = 0; nth < timings->problem_count; nth++) free(timings->problems[nth].label);
  free(timings->profiles);
  free(timings->kernels);
  free(timings->problems);
  free(timings->rows);
  free(timings);
}

const tw_profile *tw_timings_device(const tw_timings *timings) {
  if (!timings->profile_count) return NULL;
  const tw_profile *fullest = &timings->profiles[timings->last_profile];
  for (size_t nth = 0; nth < timings->profile_count; nth++) {
    const tw_profile *other = &timings->profiles[nth];
    if (strcmp(other->name, fullest->name) == 0 && other->features > fullest->features)
      fullest = other;
  }
  return fullest;
}

bool tw_timings_allow(const tw_timings *timings, const tw_profile *device) {
  return !timings->profile_count || tw_profiles_have_one_name(tw_timings_device(timings), device);
}

// Words end at a space, a tab or a no-break space. Empty past the last.
static tw_slice take_word(tw_slice *rest) {
  *rest = tw_slice_trim(*rest);
  tw_slice word = {rest->data, 0};
  while (word.length < rest->length && word.length == tw_slice_trim(word).length) word.length++;
  *rest = (tw_slice){rest->data + word.length, rest->length - word.length};
  return tw_slice_trim(word);
}

static bool is_format_line(tw_slice line, tw_slice *version) {
  tw_slice name;
  tw_slice_split(&line, '=', &name);
  *version = tw_slice_trim(line);
  return tw_slice_is(name, TW_TIMINGS_FORMAT);
}

static bool ends_profile(tw_slice line) {
  tw_slice version;
  if (is_format_line(line, &version)) return true;
  const tw_slice word = take_word(&line);
  return tw_slice_is(word, "kernel") || tw_slice_is(word, "problem");
}

static bool same_facts(const tw_profile *left, const tw_profile *right) {
  return memcmp(left, right, offsetof(tw_profile, costs)) == 0;
}

static tw_status read_profile(tw_timings *timings, tw_lines *lines, tw_error *error) {
  tw_lines own = *lines;
  tw_slice line;
  for (tw_lines ahead = *lines; tw_lines_next(&ahead, &line) && !ends_profile(line);)
    *lines = ahead;
  own.rest.length -= lines->rest.length;
  tw_profile profile;
  TW_TRY(tw_profile_parse_lines(own, &profile, error));
  size_t nth = 0;
  while (nth < timings->profile_count && !same_facts(&timings->profiles[nth], &profile)) nth++;
  if (nth == MAX_PROFILES) return REFUSE("there are more than %d different devices", MAX_PROFILES);
  if (nth == timings->profile_count) {
    TW_TRY(TW_MAKE_ROOM(timings->profiles, nth, error));
    timings->profiles[timings->profile_count++] = profile;
  }
  timings->last_profile = nth;
  return TW_OK;
}

// A key that is younger than the file has its lowest value.
static bool read_config(tw_slice slice, tw_config *config) {
  char text[2 * TW_CONFIG_TEXT_CAPACITY];
  if (slice.length >= sizeof text) return false;
  memcpy(text, slice.data, slice.length);
  text[slice.length] = '\0';
  tw_pins pins;
  if (tw_config_parse(text, &pins, NULL) != TW_OK) return false;
  const tw_config_key *key = NULL;
  for (size_t nth = 0; (key = tw_config_key_at(nth)); nth++) {
    for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
      if (!tw_config_get(&pins.given, key, side)) tw_config_set(&pins.value, key, side, key->min);
    }
  }
  *config = pins.value;
  return true;
}

static tw_status read_kernel(tw_timings *timings, tw_slice rest, tw_error *error) {
  const tw_slice digits = take_word(&rest);
  const tw_slice name = take_word(&rest);
  uint64_t number = 0;
  if (!tw_slice_to_number(digits, &number) || number < 1 || number > TW_MAX_KERNEL_NUMBER) {
    return REFUSE("a kernel's number is from 1 to %d, and not \"%.*s\"", TW_MAX_KERNEL_NUMBER,
                  TW_SLICE_ARGUMENTS(digits));
  }
  if (!rest.length) return REFUSE("a family and a config must follow a kernel's number");
  if (timings->kernel_count == MAX_ROWS) return REFUSE("there are more than %d kernels", MAX_ROWS);
  tw_recorded_kernel kernel = {0};
  if (!read_config(rest, &kernel.config) || !tw_find_family(name, &kernel.family))
    kernel = (tw_recorded_kernel){0};
  TW_TRY(TW_MAKE_ROOM(timings->kernels, timings->kernel_count, error));
  timings->kernels[timings->kernel_count++] = kernel;
  timings->numbered[number] = (uint32_t)timings->kernel_count;
  timings->highest_number = TW_MAX(timings->highest_number, (uint32_t)number);
  return TW_OK;
}

static tw_status read_timing(tw_timings *timings, tw_slice word, tw_error *error) {
  tw_slice rest = word;
  tw_slice parts[2];
  uint64_t number = 0;
  uint64_t split_k = 0;
  double microseconds = 0;
  if (!tw_slice_split(&rest, ':', &parts[0]) || !tw_slice_split(&rest, '=', &parts[1]) ||
      !tw_slice_to_number(parts[0], &number) || !tw_slice_to_number(parts[1], &split_k) ||
      !tw_slice_to_real(rest, &microseconds) || split_k > MAX_SPLIT_K) {
    return REFUSE("\"%.*s\" is not kernel:split_k=microseconds, such as 12:1=48.5",
                  TW_SLICE_ARGUMENTS(word));
  }
  if (number > TW_MAX_KERNEL_NUMBER || !timings->numbered[number])
    return REFUSE("no line before this one gives kernel %.*s", TW_SLICE_ARGUMENTS(parts[0]));
  if (microseconds < LEAST_MICROSECONDS || microseconds > MOST_MICROSECONDS) {
    return REFUSE("a time is from %g to %g microseconds, and not %.*s", LEAST_MICROSECONDS,
                  MOST_MICROSECONDS, TW_SLICE_ARGUMENTS(rest));
  }
  if (timings->row_count == MAX_ROWS) return REFUSE("there are more than %d timings", MAX_ROWS);
  TW_TRY(TW_MAKE_ROOM(timings->rows, timings->row_count, error));
  timings->rows[timings->row_count++] =
      (tw_timing){(uint32_t)timings->problem_count - 1, timings->numbered[number] - 1,
                  (uint32_t)split_k, (float)(1e-6 * microseconds)};
  return TW_OK;
}

static tw_status read_problem(tw_timings *timings, tw_slice rest, tw_error *error) {
  tw_slice label;
  tw_slice_split(&rest, '|', &label);
  if (!tw_slice_trim(rest).length) return REFUSE("a | and timings must follow a problem");
  TW_TRY(TW_MAKE_ROOM(timings->problems, timings->problem_count, error));
  tw_recorded_problem *added = &timings->problems[timings->problem_count];
  *added = (tw_recorded_problem){strndup(label.data, label.length), timings->last_profile};
  if (!added->label) return TW_NO_MEMORY(error);
  timings->problem_count++;
  tw_problem given;
  tw_problem resolved;
  TW_TRY(timings->read_problem(added->label, &given, error));
  TW_TRY(tw_problem_resolve(&given, &resolved, error));
  added->workload = tw_workload_of(&resolved);
  for (tw_slice word; (word = take_word(&rest)).length;) TW_TRY(read_timing(timings, word, error));
  return TW_OK;
}

static tw_status read_entry(tw_timings *timings, tw_slice line, tw_error *error) {
  const tw_slice word = take_word(&line);
  if (tw_slice_is(word, "kernel")) return read_kernel(timings, line, error);
  if (tw_slice_is(word, "problem")) return read_problem(timings, line, error);
  return REFUSE("a line starts with kernel or problem here, and not with \"%.*s\"",
                TW_SLICE_ARGUMENTS(word));
}

tw_status tw_timings_add(tw_timings *timings, const char *text, size_t length, tw_error *error) {
  tw_lines lines;
  TW_TRY(tw_lines_open(text, length, &lines, error));
  memset(timings->numbered, 0, (timings->highest_number + 1) * sizeof *timings->numbered);
  timings->highest_number = 0;
  bool has_head = false;
  for (tw_slice line, version; tw_lines_next(&lines, &line);) {
    tw_error cause;
    if (is_format_line(line, &version)) {
      if (!tw_slice_is(version, TW_TIMINGS_VERSION)) {
        return REFUSE(
            "line %zu: the format is version \"%.*s\", but Tilewright %s reads version %s",
            lines.number, TW_SLICE_ARGUMENTS(version), tw_version(), TW_TIMINGS_VERSION);
      }
      TW_TRY(read_profile(timings, &lines, error));
      has_head = true;
    } else if (!has_head) {
      return REFUSE("line %zu: timings start with \"%s = %s\"", lines.number, TW_TIMINGS_FORMAT,
                    TW_TIMINGS_VERSION);
    } else if (read_entry(timings, line, &cause) != TW_OK) {
      return TW_FAIL(error, cause.status, "line %zu: %s", lines.number, cause.message);
    }
  }
  return TW_OK;
}
