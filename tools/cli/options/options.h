// The one table of options, which drives parsing and help.
#ifndef TW_CLI_OPTIONS_H
#define TW_CLI_OPTIONS_H

#include <stdio.h>

#include "options/spec.h"

// An option lists the commands that take it, as a set of these bits.
typedef enum command_id {
  DEVICES = 1 << 0,
  DUMP = 1 << 1,
  EXPLAIN = 1 << 2,
  RUN = 1 << 3,
  BENCH = 1 << 4,
  TUNE = 1 << 5,
  CACHE = 1 << 6,
  SELFTEST = 1 << 7,
  FIT = 1 << 8,
} command_id;

enum { MAX_LISTED_PATHS = 64 };

// Of an option that may be given several times.
typedef struct path_list {
  const char *paths[MAX_LISTED_PATHS];
  size_t count;
} path_list;

// What the call did not give is zero.
typedef struct options {
  problem_spec spec;
  char *const *arguments;  // those that are not options
  size_t argument_count;
  const char *suite, *device, *target, *output, *save, *svg, *from, *peers;
  const char *bias_file, *cache_dir, *tuning_file, *record, *report;
  path_list timings;
  double seconds, max_gflop, within;
  size_t candidates, kernels, jobs;
  size_t random;  // how many problems to draw
  struct seed_option {
    bool is_given;
    uint32_t value;  // the default, unless it is given
  } seed;
  bool help, json, list, verbose, portable, untuned, bandwidth, overhead;
  // These have no flag: a command sets them.
  bool uncached, no_shipped_cache, creates_tuning_file;
  FILE *warnings;  // gets the library's as well, a line each
} options;

// argv[0] is the command's name.
tw_status options_parse(command_id command, int argc, char **argv, options *parsed,
                        tw_error *error);
void options_print_help(command_id command);

#endif
