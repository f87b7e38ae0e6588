// One line of the tuning file.
#ifndef TW_CACHE_TUNING_ENTRY_H
#define TW_CACHE_TUNING_ENTRY_H

#include "base/lines.h"
#include "base/text.h"
#include "cache/key.h"
#include "problem/workload.h"
#include "slots/config.h"

enum { TW_SHAPE_RANK = 4 };  // m, n, k, batches

// The workloads that one entry serves. It has no padding, so that it compares as bytes.
typedef struct tw_workload_class {
  tw_dtype dtypes[3];  // A, B and the output
  tw_layout layouts[3];
  tw_precision precision;
  uint32_t scaled;
  uint32_t alignment;  // the least of the three
  uint32_t shape[TW_SHAPE_RANK];
} tw_workload_class;

typedef struct tw_tuning_entry {
  tw_key device;
  tw_workload_class class;
  uint32_t shape[TW_SHAPE_RANK];  // the one that was timed
  tw_pins config;
  tw_pins pinned;  // what the search had to keep
  size_t line;
} tw_tuning_entry;

// Only letters and digits count, in any case.
tw_key tw_tuning_device_key(tw_slice name);

// With no config yet.
tw_tuning_entry tw_tuning_entry_of(const tw_workload *workload, const tw_pins *pinned);

tw_status tw_tuning_entry_parse(tw_slice line, tw_tuning_entry *entry, tw_error *error);
void tw_tuning_entry_format(const char *device, const tw_tuning_entry *entry, tw_text *text);

#endif
