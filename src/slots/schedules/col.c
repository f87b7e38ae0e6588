// Down each column of blocks in turn.
#include "slots/schedule.h"

const tw_schedule tw_schedule_col = {"col", "schedule/col", .mirror = &tw_schedule_row};
