// Reads files of timings, whose problems are spelled as in a suite.
#ifndef TW_CLI_TIMINGS_FILE_H
#define TW_CLI_TIMINGS_FILE_H

#include <fit.h>

#include "options/spec.h"

tw_status check_can_be_fitted(const problem_spec *row, tw_error *error);

tw_problem_reader read_suite_line;

tw_status add_timings_file(tw_timings *timings, const char *path, tw_error *error);

#endif
