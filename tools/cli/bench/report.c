#include "bench/report.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/fail.h"
#include "common/input.h"
#include "common/messages.h"
#include "common/numbers.h"
#include "common/output.h"

enum { MAX_SAVED_BYTES = 256 << 20 };

// A chart on the standard output has it to itself.
static bool is_for_people(const report *results) {
  return !results->given->json && !output_is_stdout(results->given->svg);
}

static void print_record(const report *results, const json_t *record, bool is_first) {
  if (results->given->json) {
    json_dumpf(record, stdout, JSON_REAL_PRECISION(6) | JSON_ENSURE_ASCII);
    putchar('\n');
  }
  if (!is_for_people(results)) return;
  if (results->row_count == 1) {
    print_result(results, record);
    return;
  }
  if (is_first) print_table_header(results, record);
  print_table_row(results, record);
}

static bool keep(report *results, json_t *record) {
  const bool is_kept = json_array_append_new(results->records, record) == 0;
  if (!is_kept) print_note("out of host memory");
  if (!is_kept || *record_text(record, "failure")) results->failures++;
  return is_kept;
}

void report_add(report *results, json_t *record) {
  progress_clear();
  const options *given = results->given;
  if (given->random) json_object_set_new(record, "seed", json_integer(given->seed.value));
  if (keep(results, record)) print_record(results, record, json_array_size(results->records) == 1);
}

static int compare_ratios(const void *left, const void *right) {
  const double first = ((const ranked_row *)left)->ratio;
  const double second = ((const ranked_row *)right)->ratio;
  return (first > second) - (first < second);
}

ranked_row *report_ranking(const report *results, const char *peer_name, size_t *count) {
  *count = 0;
  ranked_row *rows = calloc(json_array_size(results->records) + 1, sizeof *rows);
  if (!rows) return NULL;
  size_t nth;
  json_t *record;
  json_array_foreach(results->records, nth, record) {
    const double ratio = record_ratio(record, peer_name);
    if (ratio > 0) rows[(*count)++] = (ranked_row){ratio, record};
  }
  qsort(rows, *count, sizeof *rows, compare_ratios);
  return rows;
}

peer_summary report_summary(const report *results, const char *peer_name) {
  peer_summary summary = {0};
  ranked_row *rows = report_ranking(results, peer_name, &summary.count);
  if (summary.count) {
    double log_sum = 0;
    for (size_t nth = 0; nth < summary.count; nth++) log_sum += log(rows[nth].ratio);
    summary.geometric_mean = exp(log_sum / (double)summary.count);
    summary.worst = rows[0].record;
    const size_t last = summary.count - 1, below = last / 10;
    const double step = rows[MIN(below + 1, last)].ratio - rows[below].ratio;
    summary.slowest_tenth = rows[below].ratio + step * (double)(last % 10) / 10;
  }
  free(rows);
  return summary;
}

static tw_status conclude(const report *results, tw_error *error) {
  if (results->given->svg) TRY(chart_write(results, results->given->svg, error));
  if (!results->failures) return TW_OK;
  return FAIL(error, TW_WRONG_RESULT, "%zu of %zu rows failed", results->failures,
              json_array_size(results->records));
}

tw_status report_finish(report *results, tw_error *error) {
  if (is_for_people(results)) print_summaries(results, "\n");
  return conclude(results, error);
}

// Files that were joined have a byte order mark in the middle too.
static const char *skip_space(const char *text) {
  for (;; text += strlen(BYTE_ORDER_MARK)) {
    text += strspn(text, " \t\r\n");
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) != 0) return text;
  }
}

// Lines such as that of --bandwidth are no results, and have neither key.
static bool is_damaged(const json_t *record) {
  const json_t *gflops = json_object_get(record, "gflops");
  if (!*record_text(record, "problem")) return gflops != NULL;
  return !json_is_number(gflops) && !*record_text(record, "failure");
}

static void keep_saved(report *results, json_t *record) {
  const size_t length = MIN(strlen(record_text(record, "problem")), SPEC_TEXT_CAPACITY);
  if (!length || !keep(results, json_incref(record))) return;
  results->row_count++;
  results->label_length = MAX(results->label_length, length);
  const char *name;
  json_t *details;
  json_object_foreach(json_object_get(record, "peer_details"), name, details) {
    json_object_set_new(results->peers, name, json_text(record_text(details, "version")));
  }
}

static tw_status parse_records(const char *text, report *results, tw_error *error) {
  const char *end = text + strlen(text);
  for (size_t number = 1; *(text = skip_space(text)); number++) {
    json_error_t problem;
    json_t *record = json_loadb(text, (size_t)(end - text), JSON_DISABLE_EOF_CHECK, &problem);
    const bool is_object = json_is_object(record);
    const bool lacks_field = is_damaged(record);
    if (is_object) keep_saved(results, record);
    json_decref(record);
    if (lacks_field) return REFUSE("record %zu needs a problem, and gflops as a number", number);
    if (!is_object) {
      return REFUSE("record %zu is not an object from bench --json%s%s", number,
                    *problem.text ? ": " : "", problem.text);
    }
    text += problem.position;
  }
  return results->row_count ? TW_OK : REFUSE("it holds no result of bench --json");
}

tw_status report_replay(report *results, const char *path, tw_error *error) {
  char *text = NULL;
  TRY(read_text(path, MAX_SAVED_BYTES, &text, error));
  const tw_status status = parse_records(text, results, error);
  free(text);
  if (status != TW_OK) return prefix_error(error, "%s", path);
  if (is_for_people(results) && print_summaries(results, "")) putchar('\n');
  size_t nth;
  json_t *record;
  json_array_foreach(results->records, nth, record) print_record(results, record, nth == 0);
  return conclude(results, error);
}
