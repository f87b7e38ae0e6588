// The benchmark's results, and the forms in which they come out.
#ifndef TW_CLI_REPORT_H
#define TW_CLI_REPORT_H

#include "bench/record.h"
#include "options/options.h"

typedef struct report {
  const options *given;
  json_t *records;
  json_t *peers;  // the table's columns: an object from each name to its version
  size_t failures;
  // Known before the first row, so that the table can grow while the benchmark runs.
  size_t row_count;
  size_t label_length;  // the longest
} report;

typedef struct peer_summary {
  size_t count;
  double geometric_mean;
  double slowest_tenth;  // the 10th percentile
  const json_t *worst;
} peer_summary;

typedef struct ranked_row {
  double ratio;
  const json_t *record;
} ranked_row;

// Prints a record, and takes it over. NULL stands for one that there was no memory for.
void report_add(report *results, json_t *record);

// Prints the summary and draws the chart. Fails if any record did.
tw_status report_finish(report *results, tw_error *error);

// Does both for the records that --json saved.
tw_status report_replay(report *results, const char *path, tw_error *error);

// The rows with a ratio to that peer, the slowest first; none if memory is out. The caller frees
// it.
ranked_row *report_ranking(const report *results, const char *peer_name, size_t *count);
peer_summary report_summary(const report *results, const char *peer_name);

// For people: a lone result in full, or many as a table.
void print_result(const report *results, const json_t *record);
void print_table_header(const report *results, const json_t *first);
void print_table_row(const report *results, const json_t *record);
// A line for each peer with several rows, and more for many. False if there is none.
bool print_summaries(const report *results, const char *gap_before);

// Bars for a suite, and for a random run with a peer its distribution.
tw_status chart_write(const report *results, const char *path, tw_error *error);
tw_status distribution_write(const report *results, const char *peer_name, const char *path,
                             tw_error *error);

#endif
