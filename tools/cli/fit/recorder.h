#ifndef TW_CLI_RECORDER_H
#define TW_CLI_RECORDER_H

#include <fit.h>

#include "options/options.h"

// Times configs on the device, and adds them to a file that holds the `earlier` timings.
tw_status record_timings(const options *given, const tw_timings *earlier, FILE *file,
                         tw_error *error);

#endif
