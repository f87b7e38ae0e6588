// Blocks in reading order.
#include "slots/schedule.h"

const tw_schedule tw_schedule_row = {"row", "schedule/row", .mirror = &tw_schedule_col};
