#include "report.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "base/lines.h"
#include "base/numbers.h"
#include "messages.h"

enum { MAX_SAVED_BYTES = 256 << 20 };

json_t *json_text(const char *text) {
  json_t *string = json_string(text);
  char *ascii = string ? NULL : strdup(text);
  if (!ascii) return string;
  for (char *each = ascii; *each; each++) {
    if (*each & 0x80) *each = '?';
  }
  string = json_string(ascii);
  free(ascii);
  return string;
}

json_t *json_figure(double value) { return isfinite(value) ? json_real(value) : json_null(); }

const char *record_text(const json_t *record, const char *key) {
  const char *text = json_string_value(json_object_get(record, key));
  return text ? text : "";
}

double record_number(const json_t *record, const char *key) {
  return json_number_value(json_object_get(record, key));
}

double record_ratio(const json_t *record, const char *peer_name) {
  const double theirs = record_number(json_object_get(record, "peers"), peer_name);
  return theirs > 0 ? record_number(record, "gflops") / theirs : 0;
}

static void print_header(const report *results, const json_t *first) {
  printf("%s\n", record_text(first, "device"));
  const char *name;
  json_t *version;
  json_object_foreach(results->peers, name, version) {
    printf("%s: %s\n", name, json_is_string(version) ? json_string_value(version) : "");
  }
  printf("\n%-*s %9s %9s %6s %6s %7s", (int)results->label_length, "problem", "us", "GFLOP/s",
         "GB/s", "spread", "error");
  json_object_foreach(results->peers, name, version) {
    printf(" | %9s %6s %7s", name, "ratio", "error");
  }
  puts(" | kernel");
}

static void print_row(const report *results, const json_t *record) {
  const json_t *details = json_object_get(record, "peer_details");
  const char *failure = record_text(record, "failure");
  const char *name;
  json_t *unused;
  printf("%-*s ", (int)results->label_length, record_text(record, "problem"));
  if (*failure) {
    printf("FAILED: %s", failure);
  } else {
    printf("%9.1f %9.1f %6.1f %5.1f%% %7.1e", record_number(record, "microseconds"),
           record_number(record, "gflops"), record_number(record, "gb_per_s"),
           100 * record_number(record, "spread"), record_number(record, "error"));
    json_object_foreach(results->peers, name, unused) {
      const double gflops = record_number(json_object_get(record, "peers"), name);
      if (gflops > 0) {
        printf(" | %9.1f %5.2fx %7.1e", gflops, record_ratio(record, name),
               record_number(json_object_get(details, name), "error"));
      } else {
        printf(" | %9s %6s %7s", "-", "-", "-");
      }
    }
    char kernel[KERNEL_SUMMARY_CAPACITY];
    summarise_config(record_text(record, "config"), kernel);
    printf(" | %s", results->given->verbose ? record_text(record, "config") : kernel);
  }
  if (*record_text(record, "pinned")) printf(" [%s]", record_text(record, "pinned"));
  json_object_foreach(results->peers, name, unused) {
    const char *note = record_text(json_object_get(details, name), "note");
    if (*note) printf(" (%s %s)", name, note);
  }
  puts("");
}

void report_add(report *results, json_t *record) {
  if (json_array_append_new(results->records, record) != 0) {
    print_note("out of host memory");
    results->failures++;
    return;
  }
  if (*record_text(record, "failure")) results->failures++;
  progress_clear();
  if (results->given->json) {
    json_dumpf(record, stdout, JSON_REAL_PRECISION(6));
    puts("");
    return;
  }
  if (!results->has_header) print_header(results, record);
  results->has_header = true;
  print_row(results, record);
}

peer_summary report_summary(const report *results, const char *peer_name) {
  peer_summary summary = {0};
  double log_sum = 0;
  size_t nth;
  json_t *record;
  json_array_foreach(results->records, nth, record) {
    const double ratio = record_ratio(record, peer_name);
    if (ratio <= 0) continue;
    log_sum += log(ratio);
    summary.count++;
    if (!summary.worst || ratio < record_ratio(summary.worst, peer_name)) summary.worst = record;
  }
  if (summary.count) summary.geometric_mean = exp(log_sum / (double)summary.count);
  return summary;
}

tw_status report_finish(report *results, tw_error *error) {
  const char *name;
  json_t *unused;
  const char *gap = "\n";
  json_object_foreach(results->peers, name, unused) {
    const peer_summary summary = report_summary(results, name);
    if (results->given->json || summary.count < 2) continue;
    printf("%sAgainst %s over %zu rows: geometric mean %.2fx, worst %.2fx at %s\n", gap, name,
           summary.count, summary.geometric_mean, record_ratio(summary.worst, name),
           record_text(summary.worst, "problem"));
    gap = "";
  }
  const char *config = record_text(json_array_get(results->records, 0), "config");
  if (json_array_size(results->records) == 1 && *config && !results->given->json &&
      !results->given->verbose) {
    printf("\nConfig: %s\n", config);
  }
  if (results->given->svg) TW_TRY(chart_write(results, results->given->svg, error));
  if (!results->failures) return TW_OK;
  return TW_FAIL(error, TW_WRONG_RESULT, "%zu of %zu rows failed", results->failures,
                 json_array_size(results->records));
}

// Lines of JSON are read one value at a time, since a `#` inside one is no comment.
static tw_status parse_records(const tw_text *text, json_t *saved, tw_error *error) {
  tw_lines lines;
  TW_TRY(tw_lines_open(text->data, text->length, &lines, error));
  for (tw_slice rest = tw_slice_trim(lines.rest); rest.length; rest = tw_slice_trim(rest)) {
    json_error_t problem;
    json_t *record = json_loadb(rest.data, rest.length, JSON_DISABLE_EOF_CHECK, &problem);
    const bool is_object = json_is_object(record);
    if (json_array_append_new(saved, record) != 0 || !is_object) {
      return TW_FAIL(error, TW_INVALID_ARGUMENT,
                     "record %zu is not an object from bench --json%s%s",
                     json_array_size(saved) + !record, *problem.text ? ": " : "", problem.text);
    }
    rest = (tw_slice){rest.data + problem.position, rest.length - (size_t)problem.position};
  }
  return TW_OK;
}

tw_status report_replay(report *results, const char *path, tw_error *error) {
  tw_text text;
  TW_TRY(tw_file_read(path, MAX_SAVED_BYTES, &text, error));
  json_t *saved = json_array();
  tw_status status = parse_records(&text, saved, error);
  free(text.data);
  size_t nth;
  json_t *record;
  json_array_foreach(saved, nth, record) {
    const size_t length = TW_MIN(strlen(record_text(record, "problem")), SPEC_TEXT_CAPACITY);
    results->label_length = TW_MAX(results->label_length, length);
    const char *name;
    json_t *details;
    json_object_foreach(json_object_get(record, "peer_details"), name, details) {
      json_object_set_new(results->peers, name, json_text(record_text(details, "version")));
    }
  }
  json_array_foreach(saved, nth, record) {
    if (status == TW_OK && *record_text(record, "problem"))
      report_add(results, json_incref(record));
  }
  json_decref(saved);
  if (status == TW_OK && !json_array_size(results->records)) {
    status = TW_FAIL(error, TW_INVALID_ARGUMENT, "it holds no result of bench --json");
  }
  return status == TW_OK ? TW_OK : prefix_error(error, "%s", path);
}
