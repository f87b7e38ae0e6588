#include "slots/schedule.h"

#include <stddef.h>

#include "base/numbers.h"

#define ROW(name, NAME) &tw_schedule_##name,
static const tw_schedule *const SCHEDULES[] = {TW_SCHEDULE_ROWS(ROW)};

const tw_schedule *tw_schedule_at(uint32_t row) {
  return row < TW_COUNT(SCHEDULES) ? SCHEDULES[row] : NULL;
}

uint32_t tw_schedule_row_for(bool has_band) {
  for (uint32_t row = 0; row < TW_COUNT(SCHEDULES); row++) {
    if (SCHEDULES[row]->has_band == has_band) return row;
  }
  return 0;
}

uint32_t tw_schedule_mirror_row(uint32_t row) {
  for (uint32_t other = 0; row < TW_COUNT(SCHEDULES) && other < TW_COUNT(SCHEDULES); other++) {
    if (SCHEDULES[other] == SCHEDULES[row]->mirror) return other;
  }
  return row;
}
