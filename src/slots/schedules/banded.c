// A band of rows, column by column, so that the blocks in flight share their operands.
#include "slots/schedule.h"

const tw_schedule tw_schedule_banded = {"banded", "schedule/banded", .has_band = true};
