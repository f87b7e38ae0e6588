// The subcommands, which main.c lists. A `_check` refuses a wrong call before any work starts.
#ifndef TW_CLI_COMMANDS_H
#define TW_CLI_COMMANDS_H

#include <tilewright/profile.h>

#include "options.h"
#include "suite.h"

typedef tw_status command_function(const options *given, tw_error *error);

command_function devices_main;
command_function dump_check, dump_main;
command_function explain_check, explain_main;
command_function run_check, run_main;
command_function bench_check, bench_main;
command_function tune_main;
command_function cache_check, cache_main;
command_function selftest_main;

// Checks that several commands share.
command_function check_one_config, check_shape_or_suite;

// The profile that --target and --portable ask for. The caller destroys it.
tw_status open_target(const options *given, tw_profile **profile, tw_error *error);

// What --shape or --suite names, less what --max-gflop skips. The caller releases it.
tw_status load_problems(const options *given, suite *problems, tw_error *error);

#endif
