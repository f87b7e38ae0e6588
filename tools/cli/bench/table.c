// Results for people: the speed and the ratios first, and the whole config only with -v.
#include <stdlib.h>
#include <string.h>

#include "bench/report.h"
#include "common/messages.h"
#include "common/numbers.h"
#include "common/summary.h"

enum { LEAST_ROWS_FOR_A_TENTH = 10, WORST_ROWS = 5 };

static void print_figures(const json_t *timed) {
  printf(" %10.1f %7.1f %5.1f%% %7.1e", record_number(timed, "microseconds"),
         record_number(timed, "gb_per_s"), 100 * record_number(timed, "spread"),
         record_number(timed, "error"));
}

static void print_figure_titles(void) {
  printf(" %10s %7s %6s %7s", "us", "GB/s", "spread", "error");
}

static const char *version_text(const json_t *version) {
  return json_is_string(version) ? json_string_value(version) : "";
}

static void print_answer(const report *results, const json_t *record) {
  print_text("%s: ", record_text(record, "problem"));
  if (*record_text(record, "failure")) {
    PRINT_LINE("FAILED: %s", record_text(record, "failure"));
    return;
  }
  printf("%.1f GFLOP/s", record_number(record, "gflops"));
  const char *name;
  json_t *unused;
  json_object_foreach(results->peers, name, unused) {
    const double ratio = record_ratio(record, name);
    if (ratio > 0) print_text(", %.2fx %s", ratio, name);
  }
  puts("; the result is right");
}

static void print_contestant(const char *name, double gflops, const json_t *timed) {
  print_text("%-10s", name);
  if (gflops <= 0) return;
  printf(" %9.1f", gflops);
  print_figures(timed);
}

void print_result(const report *results, const json_t *record) {
  const char *config = record_text(record, "config");
  print_answer(results, record);
  PRINT_LINE("Device: %s", record_text(record, "device"));
  if (*config) PRINT_LINE("Kernel: %s", describe_config(config).text);
  if (*record_text(record, "pinned")) PRINT_LINE("Pinned: %s", record_text(record, "pinned"));
  if (*config && results->given->verbose) PRINT_LINE("Config: %s", config);
  if (*record_text(record, "failure")) return;
  printf("\n%-10s %9s", "", "GFLOP/s");
  print_figure_titles();
  putchar('\n');
  print_contestant("tilewright", record_number(record, "gflops"), record);
  putchar('\n');
  const char *name;
  json_t *version;
  json_object_foreach(results->peers, name, version) {
    const json_t *details = record_peer_details(record, name);
    const char *note = details ? record_text(details, "note") : "has no such product";
    print_contestant(name, record_peer_gflops(record, name), details);
    PRINT_LINE("  %s%s%s", version_text(version), *note ? "; " : "", note);
  }
}

static int ratio_width(const char *peer_name) { return (int)MAX(strlen(peer_name), 7); }

void print_table_header(const report *results, const json_t *first) {
  PRINT_LINE("Device: %s", record_text(first, "device"));
  const char *name;
  json_t *version;
  json_object_foreach(results->peers, name, version) {
    PRINT_LINE("%s: %s", name, version_text(version));
  }
  printf("\n%-*s %9s", (int)results->label_length, "problem", "GFLOP/s");
  json_object_foreach(results->peers, name, version) print_text(" %*s", ratio_width(name), name);
  print_figure_titles();
  puts("  kernel");
}

static void print_measured(const report *results, const json_t *record) {
  printf("%9.1f", record_number(record, "gflops"));
  const char *name;
  json_t *unused;
  json_object_foreach(results->peers, name, unused) {
    const double ratio = record_ratio(record, name);
    if (ratio > 0) {
      printf(" %*.2fx", ratio_width(name) - 1, ratio);
    } else {
      printf(" %*s", ratio_width(name), "-");
    }
  }
  print_figures(record);
  const char *config = record_text(record, "config");
  print_text("  %s", results->given->verbose ? config : summarise_config(config).text);
}

void print_table_row(const report *results, const json_t *record) {
  print_text("%-*s ", (int)results->label_length, record_text(record, "problem"));
  if (*record_text(record, "failure")) {
    print_text("FAILED: %s", record_text(record, "failure"));
  } else {
    print_measured(results, record);
  }
  if (*record_text(record, "pinned")) print_text(" [%s]", record_text(record, "pinned"));
  const char *name;
  json_t *unused;
  json_object_foreach(results->peers, name, unused) {
    const char *note = record_text(record_peer_details(record, name), "note");
    if (*note) print_text(" (%s %s)", name, note);
  }
  putchar('\n');
}

static void print_worst_rows(const report *results, const char *peer_name) {
  size_t count = 0;
  ranked_row *rows = report_ranking(results, peer_name, &count);
  for (const ranked_row *row = rows; row < rows + MIN(count, WORST_ROWS); row++) {
    PRINT_LINE("  %5.2fx  %-*s  %s", row->ratio, (int)results->label_length,
               record_text(row->record, "problem"),
               summarise_config(record_text(row->record, "config")).text);
  }
  free(rows);
}

bool print_summaries(const report *results, const char *gap_before) {
  bool any = false;
  const char *name;
  json_t *unused;
  json_object_foreach(results->peers, name, unused) {
    const peer_summary summary = report_summary(results, name);
    if (summary.count < 2) continue;
    if (!any) fputs(gap_before, stdout);
    any = true;
    PRINT_LINE("Against %s over %zu rows: geometric mean %.2fx, worst %.2fx at %s", name,
               summary.count, summary.geometric_mean, record_ratio(summary.worst, name),
               record_text(summary.worst, "problem"));
    if (summary.count < LEAST_ROWS_FOR_A_TENTH) continue;
    printf("  slowest tenth %.2fx; the worst rows:\n", summary.slowest_tenth);
    print_worst_rows(results, name);
  }
  return any;
}
