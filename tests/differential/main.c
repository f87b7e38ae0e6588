// Holds the public API to the error bounds of docs/quantised.md, on problems drawn from a seed.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "workers.h"

static const char USAGE[] =
    "usage: differential [OPTION...]\n"
    "\n"
    "  --seed S     what to draw (1)\n"
    "  --kernels N  how many kernels (16, or no limit with --seconds)\n"
    "  --seconds T  start no kernel after this time\n"
    "  --cases N    shapes and values for each kernel (24)\n"
    "  --jobs N     processes side by side (1)\n"
    "  --kernel K   replay only this kernel, and say more about it\n"
    "  --case C     replay only this case of it\n"
    "  --verbose    describe every kernel\n"
    "\n"
    "TILEWRIGHT_TEST_DEVICE is cpu (the default) or gpu.\n";

static const uint64_t UNSET = UINT64_MAX;

static bool parse_number(const char *word, uint64_t *number) {
  if (!word || !isdigit((unsigned char)*word)) return false;
  char *end = NULL;
  *number = strtoull(word, &end, 10);
  return !*end && *number != UNSET;
}

static bool parse(char **words, run_settings *settings, run_extent *extent) {
  const struct {
    const char *name;
    uint64_t *value;
  } options[] = {
      {"--seed", &settings->seed},       {"--kernels", &extent->kernels},
      {"--seconds", &extent->seconds},   {"--cases", &settings->cases},
      {"--jobs", &extent->jobs},         {"--kernel", &extent->first_kernel},
      {"--case", &settings->first_case},
  };
  for (; *words; words++) {
    if (strcmp(*words, "--verbose") == 0) {
      settings->verbose = true;
      continue;
    }
    size_t nth = 0;
    while (nth < TW_COUNT(options) && strcmp(*words, options[nth].name) != 0) nth++;
    if (nth == TW_COUNT(options) || !parse_number(*++words, options[nth].value)) return false;
  }
  return extent->jobs >= 1 && extent->jobs <= MOST_JOBS && settings->cases >= 1;
}

int main(int count, char **words) {
  run_settings settings = {words[0], .seed = 1, .first_case = UNSET, .cases = 24};
  run_extent extent = {.first_kernel = UNSET, .kernels = UNSET, .jobs = 1};
  const bool wants_help = count == 2 && strcmp(words[1], "--help") == 0;
  if (wants_help || !parse(words + 1, &settings, &extent)) {
    fputs(USAGE, wants_help ? stdout : stderr);
    return wants_help ? EXIT_SUCCESS : 2;
  }
  if (extent.first_kernel == UNSET) {
    extent.first_kernel = 0;
    if (extent.kernels == UNSET && !extent.seconds) extent.kernels = 16;
  } else {
    extent.kernels = 1;
    settings.verbose = true;
  }
  if (settings.first_case == UNSET)
    settings.first_case = 0;
  else
    settings.cases = 1;
  return run_workers(&settings, &extent) ? EXIT_SUCCESS : EXIT_FAILURE;
}
