// The schedule slot: the order in which blocks are taken. Each variant is one descriptor in
// schedules/, and one row in src/meson.build. Its fragment meets templates/schedule/contract.cl.
#ifndef TW_SLOTS_SCHEDULE_H
#define TW_SLOTS_SCHEDULE_H

#include <stdbool.h>
#include <stdint.h>

#include "variants.h"

typedef struct tw_schedule {
  const char *name;
  const char *fragment;
  const struct tw_schedule *mirror;  // the same order, in a swapped kernel's terms; NULL for itself
  bool has_band;
} tw_schedule;

#define TW_DECLARE_SCHEDULE(name, NAME) extern const tw_schedule tw_schedule_##name;
TW_SCHEDULE_ROWS(TW_DECLARE_SCHEDULE)

const tw_schedule *tw_schedule_at(uint32_t row);  // NULL past the last
uint32_t tw_schedule_row_for(bool has_band);
uint32_t tw_schedule_mirror_row(uint32_t row);

#endif
