// Reads files of timings, whose problems are spelled as in a suite.
#ifndef TW_CLI_TIMINGS_FILE_H
#define TW_CLI_TIMINGS_FILE_H

#include <fit.h>

tw_problem_reader read_suite_line;

tw_status add_timings_file(tw_timings *timings, const char *path, tw_error *error);

#endif
