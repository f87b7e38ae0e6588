// The benchmark's results. Each is a JSON object, so that saved ones report like fresh ones.
#ifndef TW_CLI_REPORT_H
#define TW_CLI_REPORT_H

#include <jansson.h>

#include "options.h"

typedef struct report {
  const options *given;
  json_t *records;
  json_t *peers;        // the table's columns: an object from each name to its version
  size_t label_length;  // the longest, so that the columns line up
  size_t failures;
  bool has_header;
} report;

typedef struct peer_summary {
  size_t count;
  double geometric_mean;
  const json_t *worst;
} peer_summary;

// Prints a record, and takes it over. NULL stands for one that there was no memory for.
void report_add(report *results, json_t *record);

// Prints the summary and draws the chart. Fails if any record did.
tw_status report_finish(report *results, tw_error *error);

// Adds the records that --json saved.
tw_status report_replay(report *results, const char *path, tw_error *error);

peer_summary report_summary(const report *results, const char *peer_name);
tw_status chart_write(const report *results, const char *path, tw_error *error);

// Fields of a record: "" or 0 for one that is missing.
const char *record_text(const json_t *record, const char *key);
double record_number(const json_t *record, const char *key);
double record_ratio(const json_t *record, const char *peer_name);

// Any bytes as a JSON string, and any double as a number or null.
json_t *json_text(const char *text);
json_t *json_figure(double value);

#endif
