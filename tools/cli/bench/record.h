// One result of the benchmark. It is a JSON object, so that saved ones report like fresh ones.
#ifndef TW_CLI_RECORD_H
#define TW_CLI_RECORD_H

#include <jansson.h>

// Its fields: "" or 0 for one that is missing.
const char *record_text(const json_t *record, const char *key);
double record_number(const json_t *record, const char *key);
double record_peer_gflops(const json_t *record, const char *peer_name);
double record_ratio(const json_t *record, const char *peer_name);
const json_t *record_peer_details(const json_t *record, const char *peer_name);

// Any bytes as a JSON string, and any double as a number or null.
json_t *json_text(const char *text);
json_t *json_figure(double value);

#endif
