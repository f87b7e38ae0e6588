#include "bench/record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

double record_peer_gflops(const json_t *record, const char *peer_name) {
  return record_number(json_object_get(record, "peers"), peer_name);
}

const json_t *record_peer_details(const json_t *record, const char *peer_name) {
  return json_object_get(json_object_get(record, "peer_details"), peer_name);
}

double record_ratio(const json_t *record, const char *peer_name) {
  const double theirs = record_peer_gflops(record, peer_name);
  return theirs > 0 ? record_number(record, "gflops") / theirs : 0;
}
