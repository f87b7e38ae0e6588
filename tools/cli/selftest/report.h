// The file of `selftest --report`: one of timings, in which the checks follow as comments.
#ifndef TW_CLI_SELFTEST_REPORT_H
#define TW_CLI_SELFTEST_REPORT_H

#include <stdio.h>

#include "options/options.h"

// Creates the file and records the timings. It forks, so it comes before any use of OpenCL.
tw_status report_open(const options *given, FILE **file, tw_error *error);
tw_status report_close(const options *given, FILE *file, tw_error *error);

#endif
