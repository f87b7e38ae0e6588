#include "options/options.h"

#include <ctype.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/fail.h"
#include "common/numbers.h"
#include "options/draw.h"

typedef enum option_kind { SPEC, FLAG, TEXT, PATHS, NUMBER, JOBS, ROW_COUNT, SEED } option_kind;

typedef struct option_row {
  const char *name;
  const char *value;  // its name in the help; NULL for a flag
  unsigned commands;
  option_kind kind;
  size_t offset;  // in `options`
  const char *help;
  char letter;
} option_row;

enum {
  MAX_JOBS = 256,
  FIRST_ROW_CODE = 256,  // getopt_long's code for a row lies above every letter
  OFFLINE = DUMP | EXPLAIN,
  WITH_SUITE = BENCH | TUNE | CACHE | FIT,
  WITH_DRAW = BENCH | CACHE,
  WITH_PROBLEM = OFFLINE | WITH_SUITE,
  WITH_CONTEXT = RUN | WITH_SUITE | SELFTEST,
  EVERY = DEVICES | OFFLINE | WITH_CONTEXT,
};

#define IN_SPEC .kind = SPEC
#define FIELD(field_kind, field) .kind = (field_kind), .offset = offsetof(options, field)

static const option_row ROWS[] = {
    {"shape", "MxNxK", WITH_PROBLEM, IN_SPEC, .help = "A is M x K, B is K x N"},
    {"dtype", "TYPE", RUN, IN_SPEC, .help = "round A and B to this type first, such as bf16"},
    {"dtype", "TYPE", WITH_PROBLEM, IN_SPEC,
     .help = "f32 (default), f64, f16, bf16, i8, e4m3, e5m2, c64 or c128"},
    {"layout", "XY", WITH_PROBLEM, IN_SPEC,
     .help = "nn (default), nt, tn or tt; t is stored transposed"},
    {"batch", "B", WITH_PROBLEM, IN_SPEC, .help = "B products in one call"},
    {"groups", "G", WITH_PROBLEM & ~FIT, IN_SPEC, .help = "send each row to one of G matrices B"},
    {"experts", "E", WITH_PROBLEM & ~FIT, IN_SPEC,
     .help = "each product takes the same A, and one of E matrices B by index"},
    {"config", "TEXT", WITH_PROBLEM | RUN, IN_SPEC,
     .help = "keys to pin, such as lhs.tiling=ordered,planes=4"},
    {"precision", "NAME", WITH_PROBLEM | RUN, IN_SPEC,
     .help = "for f32: full (default), tf32, tf32x3, f16, bf16 or i8"},
    {"out-dtype", "TYPE", WITH_PROBLEM | RUN, IN_SPEC, .help = "the type of the result"},
    {"rhs-format", "TYPE", WITH_PROBLEM | RUN, IN_SPEC,
     .help = "B's own type, such as q4_0, q4_k, mxfp4 or i4"},
    {"scale-block", "N", WITH_PROBLEM, IN_SPEC,
     .help = "N of B's elements along K share a scale (default: all)"},
    {"lhs-scales", "BLOCK", WITH_PROBLEM, IN_SPEC,
     .help = "A has a scale for the tensor, each row, or each RxC, such as 1x128"},
    {"rhs-scales", "BLOCK", WITH_PROBLEM, IN_SPEC,
     .help = "B has one for the tensor, each col, or each RxC, such as 128x128"},
    {"zero-points", "TYPE", WITH_PROBLEM, IN_SPEC,
     .help = "B has a zero point of this type for each block of its scales"},
    {"bias", "row|col", WITH_PROBLEM, IN_SPEC, .help = "add a value for each row or column"},
    {"bias", "FILE", RUN, FIELD(TEXT, bias_file), .help = "add this .npy, of shape (N,) or (M, 1)"},
    {"scales", "FILE", RUN, FIELD(TEXT, spec.scales_file),
     .help = "the scales of a quantised B, of shape (N, blocks)"},
    {"activation", "NAME", WITH_PROBLEM | RUN, IN_SPEC, .help = "relu, gelu, gelu-tanh or silu"},
    {"gate", "on", OFFLINE | BENCH | CACHE, IN_SPEC,
     .help = "then multiply each result by that of another matrix"},
    {"suite", "FILE", WITH_SUITE | SELFTEST, FIELD(TEXT, suite),
     .help = "a problem on each line: MxNxK layout [batch] [key=value]"},
    {"random", "N", WITH_DRAW, FIELD(ROW_COUNT, random), .help = "draw N ordinary problems"},
    {"seed", "S", WITH_DRAW, FIELD(SEED, seed), .help = "of that draw (default: 1)"},
    {"random", "N", FIT, FIELD(ROW_COUNT, random), .help = "draw N problems (default: 200)"},
    {"seed", "S", FIT, FIELD(SEED, seed), .help = "of that draw (default: 1000)"},
    {"max-gflop", "N", WITH_SUITE, FIELD(NUMBER, max_gflop), .help = "skip larger problems"},
    {"target", "PROFILE", OFFLINE, FIELD(TEXT, target),
     .help = "a built-in or saved profile (default: portable-gpu)"},
    {"output", "FILE", DUMP | RUN, FIELD(TEXT, output), .help = "write here; - is stdout",
     .letter = 'o'},
    {"save", "FILE", DEVICES, FIELD(TEXT, save), .help = "save the device's profile, for --target"},
    {"list", NULL, EXPLAIN, FIELD(FLAG, list), .help = "show every config key and value"},
    {"peers", "LIST", BENCH, FIELD(TEXT, peers),
     .help = "of cublas,openblas,clblast,ggml; or none (default: all but ggml)"},
    {"seconds", "S", BENCH, FIELD(NUMBER, seconds),
     .help = "for each contestant on each problem (GPU: 0.25, CPU: 0.2)"},
    {"seconds", "S", TUNE, FIELD(NUMBER, seconds), .help = "for each problem (default: 30)"},
    {"seconds", "S", FIT, FIELD(NUMBER, seconds), .help = "for the recording (default: 300)"},
    {"seconds", "S", SELFTEST, FIELD(NUMBER, seconds),
     .help = "for the report's timings (default: 60)"},
    {"report", "FILE", SELFTEST, FIELD(TEXT, report),
     .help = "also time the device, and write all that was found"},
    {"record", "FILE", FIT, FIELD(TEXT, record), .help = "add the timings to this file"},
    {"from", "FILE", FIT, FIELD(PATHS, timings), .help = "fit these timings; may be repeated"},
    {"save", "FILE", FIT, FIELD(TEXT, save),
     .help = "save the profile here, not as the user's own"},
    {"within", "R", FIT, FIELD(NUMBER, within),
     .help = "time configs estimated at up to R times the best (default: 1.6)"},
    {"candidates", "K", FIT, FIELD(ROW_COUNT, candidates),
     .help = "time at most K kernels on a problem (default: 8)"},
    {"kernels", "N", FIT, FIELD(ROW_COUNT, kernels), .help = "compile only the N most used"},
    {"bandwidth", NULL, BENCH, FIELD(FLAG, bandwidth), .help = "measure the read bandwidth"},
    {"overhead", NULL, BENCH, FIELD(FLAG, overhead),
     .help = "measure the host's time for a first and a warm call"},
    {"json", NULL, BENCH | DUMP | FIT, FIELD(FLAG, json), .help = "print one JSON object a line"},
    {"svg", "FILE", BENCH | EXPLAIN, FIELD(TEXT, svg), .help = "draw the result"},
    {"from", "FILE", BENCH, FIELD(TEXT, from), .help = "report saved --json output; run nothing"},
    {"jobs", "N", CACHE | FIT, FIELD(JOBS, jobs),
     .help = "compile N at once (default: one a core)"},
    {"device", "WHICH", EVERY, FIELD(TEXT, device), .help = "cpu, gpu, an index or part of a name"},
    {"portable", NULL, WITH_CONTEXT | OFFLINE, FIELD(FLAG, portable),
     .help = "turn every vendor path off"},
    {"dir", "DIR", CACHE | FIT, FIELD(TEXT, cache_dir),
     .help = "this cache, in place of the user's"},
    {"tuning-file", "FILE", RUN | WITH_PROBLEM, FIELD(TEXT, tuning_file),
     .help = "this tuning file, in place of the user's"},
    {"untuned", NULL, RUN | BENCH | CACHE | FIT | OFFLINE, FIELD(FLAG, untuned),
     .help = "use no tuning file, nor the user's own profile"},
    {"verbose", NULL, EVERY, FIELD(FLAG, verbose),
     .help = "say more: whole configs, the library's log, cache hits", .letter = 'v'},
    {"help", NULL, EVERY, FIELD(FLAG, help), .help = "show this help", .letter = 'h'},
};

static tw_status parse_number(const char *name, const char *text, double *number, tw_error *error) {
  char *end = NULL;
  *number = strtod(text, &end);
  if (!*end && *number > 0 && *number <= 1e9) return TW_OK;
  return REFUSE("--%s \"%.80s\" is not a number above 0, up to 1e9", name, text);
}

static tw_status parse_seed(const char *text, struct seed_option *seed, tw_error *error) {
  char *end = NULL;
  const unsigned long long number = strtoull(text, &end, 10);
  *seed = (struct seed_option){true, (uint32_t)number};
  if (isdigit((unsigned char)*text) && !*end && number <= UINT32_MAX) return TW_OK;
  return REFUSE("--seed \"%.80s\" is not a whole number from 0 to %" PRIu32, text, UINT32_MAX);
}

static tw_status add_path(const char *flag, const char *path, path_list *list, tw_error *error) {
  if (!*path) return REFUSE("%s is empty", flag);
  if (list->count == MAX_LISTED_PATHS)
    return REFUSE("give %s at most %d times", flag, MAX_LISTED_PATHS);
  list->paths[list->count++] = path;
  return TW_OK;
}

static tw_status apply(const option_row *row, const char *value, options *parsed, tw_error *error) {
  void *field = (char *)parsed + row->offset;
  char flag[32];
  snprintf(flag, sizeof flag, "--%s", row->name);
  switch (row->kind) {
    case SPEC:
      return spec_set(&parsed->spec, row->name, value, error);
    case NUMBER:
      return parse_number(row->name, value, field, error);
    case JOBS:
      return parse_count("--jobs", value, MAX_JOBS, field, error);
    case ROW_COUNT:
      return parse_count(flag, value, MAX_SUITE_ROWS, field, error);
    case SEED:
      return parse_seed(value, field, error);
    case PATHS:
      return add_path(flag, value, field, error);
    case TEXT:
      if (!*value) return REFUSE("--%s is empty", row->name);
      *(const char **)field = value;
      break;
    case FLAG:
      *(bool *)field = true;
      break;
  }
  return TW_OK;
}

static const option_row *row_of_code(command_id command, int code) {
  if (code >= FIRST_ROW_CODE) return &ROWS[code - FIRST_ROW_CODE];
  for (const option_row *row = ROWS; row < ROWS + COUNT(ROWS); row++) {
    if (row->letter == code && (row->commands & command)) return row;
  }
  return NULL;
}

tw_status options_parse(command_id command, int argc, char **argv, options *parsed,
                        tw_error *error) {
  struct option longs[COUNT(ROWS) + 1] = {{0}};
  char letters[2 * COUNT(ROWS) + 2] = ":";
  for (size_t nth = 0, long_count = 0, letter_count = 1; nth < COUNT(ROWS); nth++) {
    const option_row *row = &ROWS[nth];
    if (!(row->commands & command)) continue;
    longs[long_count++] = (struct option){row->name, row->value ? required_argument : no_argument,
                                          NULL, FIRST_ROW_CODE + (int)nth};
    if (row->letter) letters[letter_count++] = row->letter;
    if (row->letter && row->value) letters[letter_count++] = ':';
  }
  *parsed = (options){.spec.takes_ranges = command == CACHE, .seed.value = DEFAULT_DRAW_SEED};
  for (int code; (code = getopt_long(argc, argv, letters, longs, NULL)) != -1;) {
    const option_row *row = row_of_code(command, code);
    if (row) {
      TRY(apply(row, optarg, parsed, error));
    } else if (code == ':') {
      return REFUSE("%s needs a value", argv[optind - 1]);
    } else if (optopt > 0 && optopt < FIRST_ROW_CODE) {
      return REFUSE("%s has no option -%c", argv[0], optopt);
    } else {
      return REFUSE("%s has no option %s", argv[0], argv[optind - 1]);
    }
  }
  parsed->arguments = argv + optind;
  parsed->argument_count = (size_t)(argc - optind);
  return spec_check(&parsed->spec, error);
}

void options_print_help(command_id command) {
  for (const option_row *row = ROWS; row < ROWS + COUNT(ROWS); row++) {
    if (!(row->commands & command)) continue;
    const char letter[] = {row->letter ? '-' : '\0', row->letter, ',', ' ', '\0'};
    char form[40];
    snprintf(form, sizeof form, "%s--%s %s", letter, row->name, row->value ? row->value : "");
    printf("  %-20s%s\n", form, row->help);
  }
}
