// The subcommands, which main.c lists. A `_check` refuses a wrong call before any work starts.
#ifndef TW_CLI_COMMANDS_H
#define TW_CLI_COMMANDS_H

#include "options/options.h"

typedef tw_status command_function(const options *given, tw_error *error);

command_function devices_main;
command_function dump_check, dump_main;
command_function explain_check, explain_main;
command_function run_check, run_main;
command_function bench_check, bench_main;
command_function tune_main;
command_function fit_check, fit_main;
command_function cache_check, cache_main;
command_function selftest_check, selftest_main;

#endif
