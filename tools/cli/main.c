#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "common/fail.h"
#include "common/messages.h"
#include "common/numbers.h"
#include "common/output.h"
#include "options/choices.h"
#include "platform/console.h"

enum { EXIT_WRONG_CALL = 2 };

typedef struct command {
  const char *name;
  command_id id;
  size_t max_arguments;
  command_function *check;  // may be NULL
  command_function *main;
  const char *usage;
  const char *summary;
  const char *examples;
} command;

static const command COMMANDS[] = {
    {"devices", DEVICES, 0, NULL, devices_main, "[--save FILE]",
     "List the OpenCL devices, or save one's profile",
     "  tilewright devices\n"
     "  tilewright devices --device gpu --save phone.profile\n"},
    {"dump", DUMP, 0, dump_check, dump_main,
     "--shape MxNxK [--target PROFILE | --device WHICH] [-o FILE]",
     "Print the kernel for a problem; needs a driver only with --device",
     "  tilewright dump --shape 4096x4096x4096 --dtype f16 --target h100 -o matmul.cl\n"
     "  tilewright dump --shape 1x4096x4096 --rhs-format q4_0 --activation silu --device gpu\n"},
    {"explain", EXPLAIN, 0, explain_check, explain_main, "--shape MxNxK [--svg FILE] | --list",
     "Say which kernel a problem gets and why, and draw its stages",
     "  tilewright explain --shape 512x512x512 --config lhs.tiling=ordered,planes=4\n"
     "  tilewright explain --shape 4096x4096x4096 --dtype f16 --device gpu --svg stages.svg\n"
     "  tilewright explain --list\n"},
    {"run", RUN, 2, run_check, run_main, "A.npy B.npy -o C.npy",
     "Multiply two NumPy arrays, as numpy.matmul does",
     "  tilewright run a.npy b.npy -o c.npy\n"
     "  tilewright run x.npy w.npy -o y.npy --rhs-format q4_0 --bias b.npy --activation relu\n"},
    {"bench", BENCH, 0, bench_check, bench_main, "--shape MxNxK | --suite FILE | --random N",
     "Time problems in turns with cuBLAS, OpenBLAS and CLBlast",
     "  tilewright bench --shape 1024x1024x1024 --layout nt\n"
     "  tilewright bench --shape 512x512x512 --config default --config pipeline=naive\n"
     "  tilewright bench --random 100 --seed 7 --svg ratios.svg\n"
     "  tilewright bench --suite shapes.txt --dtype f16 --json > f16.jsonl\n"
     "  tilewright bench --from f16.jsonl --svg f16.svg\n"},
    {"tune", TUNE, 0, check_shape_or_suite, tune_main, "--shape MxNxK | --suite FILE",
     "Search for a faster config, and keep it in the tuning file",
     "  tilewright tune --shape 512x14336x4096 --layout nt --dtype f16\n"
     "  tilewright tune --suite shapes.txt --seconds 10 --tuning-file app.tuning\n"},
    {"fit", FIT, 0, fit_check, fit_main, "[--record FILE | --from FILE] [--save PROFILE]",
     "Fit the cost model to a device, so that untuned calls choose better",
     "  tilewright fit --device gpu\n"
     "  tilewright fit --random 300 --seconds 600 --record gpu.timings\n"
     "  tilewright fit --from gpu.timings --save gpu.profile\n"},
    {"cache", CACHE, 1, cache_check, cache_main, "info | clear | warm --suite FILE",
     "Show or empty the cache of compiled kernels, or compile ahead",
     "  tilewright cache info\n"
     "  tilewright cache warm --suite shapes.txt --dtype f16 --dir app/kernels\n"
     "  tilewright cache warm --shape 1..4096x14336x4096 --rhs-format q4_k --dtype f16\n"},
    {"selftest", SELFTEST, 0, selftest_check, selftest_main, "[--device WHICH] [--report FILE]",
     "Check every path that a device would use against known answers",
     "  tilewright selftest --report device.timings\n"
     "  tilewright selftest --device gpu --portable\n"},
};

static void print_overview(FILE *stream) {
  fputs("Usage: tilewright COMMAND [OPTION...]\n\n", stream);
  fputs("Writes, runs and measures OpenCL matmul kernels.\n\nCommands:\n", stream);
  for (const command *each = COMMANDS; each < COMMANDS + COUNT(COMMANDS); each++) {
    fprintf(stream, "  %-10s%s\n", each->name, each->summary);
  }
  fputs("\nExamples:\n", stream);
  for (const command *each = COMMANDS; each < COMMANDS + COUNT(COMMANDS); each++) {
    fprintf(stream, "%.*s\n", (int)strcspn(each->examples, "\n"), each->examples);
  }
  fputs("\n`tilewright COMMAND --help` lists its options; `--version` gives the version.\n",
        stream);
}

static void print_help(const command *chosen) {
  printf("Usage: tilewright %s %s [OPTION...]\n\n%s.\n\nOptions:\n", chosen->name, chosen->usage,
         chosen->summary);
  options_print_help(chosen->id);
  printf("\nExamples:\n%s", chosen->examples);
}

static tw_status read_call(const command *chosen, int argc, char **argv, options *given,
                           tw_error *error) {
  TRY(options_parse(chosen->id, argc, argv, given, error));
  if (given->help) return TW_OK;
  if (given->argument_count > chosen->max_arguments) {
    return REFUSE("unexpected argument \"%s\"", given->arguments[chosen->max_arguments]);
  }
  return chosen->check ? chosen->check(given, error) : TW_OK;
}

static tw_status check_outputs(const options *given, tw_error *error) {
  const char *const paths[] = {given->output, given->svg, given->save};
  for (size_t nth = 0; nth < COUNT(paths); nth++) {
    if (paths[nth]) TRY(output_check(paths[nth], error));
  }
  return TW_OK;
}

static int run_command(const command *chosen, int argc, char **argv) {
  options given;
  tw_error error;
  if (read_call(chosen, argc, argv, &given, &error) != TW_OK) {
    print_note("%s\nSee `tilewright %s --help`.", error.message, chosen->name);
    return EXIT_WRONG_CALL;
  }
  if (given.help) {
    print_help(chosen);
  } else if (check_outputs(&given, &error) != TW_OK || chosen->main(&given, &error) != TW_OK) {
    print_note("%s", error.message);
    return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}

static int dispatch(int argc, char **argv) {
  if (argc < 2) {
    print_overview(stderr);
    return EXIT_WRONG_CALL;
  }
  const char *name = argv[1];
  for (const command *each = COMMANDS; each < COMMANDS + COUNT(COMMANDS); each++) {
    if (strcmp(name, each->name) == 0) return run_command(each, argc - 1, argv + 1);
  }
  if (strcmp(name, "--version") == 0) {
    printf("tilewright %s\n", tw_version());
  } else if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
    print_overview(stdout);
  } else {
    print_note("unknown command \"%s\"\nSee `tilewright --help`.", name);
    return EXIT_WRONG_CALL;
  }
  return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
  argv = tw_console_open(&argc, argv);
  if (!argv) {
    print_note("out of host memory");
    return EXIT_FAILURE;
  }
  const int exit_status = dispatch(argc, argv);
  if (fflush(stdout) == 0 && !ferror(stdout)) return exit_status;
  print_note("cannot write to the standard output");
  return EXIT_FAILURE;
}
