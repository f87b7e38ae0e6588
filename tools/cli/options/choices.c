#include "options/choices.h"

#include "common/fail.h"
#include "common/messages.h"

tw_status check_one_config(const options *given, tw_error *error) {
  if (given->spec.config_count <= 1) return TW_OK;
  return REFUSE("give one --config, with commas between its keys");
}

tw_status check_shape_or_suite(const options *given, tw_error *error) {
  if (!given->spec.m == !given->suite) {
    return REFUSE("give either --shape MxNxK or --suite FILE");
  }
  if (given->suite && given->spec.layout) {
    return REFUSE("drop --layout: each line of a suite has its own");
  }
  return TW_OK;
}

tw_status check_device_or_target(const options *given, tw_error *error) {
  return given->device && given->target ? REFUSE("give either --device or --target") : TW_OK;
}

tw_status open_target(const options *given, tw_profile **profile, tw_error *error) {
  TRY(tw_profile_open(given->target ? given->target : "portable-gpu", profile, error));
  if (given->portable) tw_profile_make_portable(*profile);
  if (given->tuning_file) print_note("warning: --tuning-file counts only with --device");
  return TW_OK;
}

tw_status load_problems(const options *given, suite *problems, tw_error *error) {
  TRY(suite_load(given->suite, &given->spec, problems, error));
  if (!given->max_gflop) return TW_OK;
  const size_t listed = problems->count;
  problems->count = 0;
  for (const problem_spec *row = problems->rows; row < problems->rows + listed; row++) {
    if (spec_gflop(row) <= given->max_gflop) problems->rows[problems->count++] = *row;
  }
  if (!problems->count) {
    suite_release(problems);
    return REFUSE("every problem is above %g GFLOP", given->max_gflop);
  }
  if (problems->count < listed) {
    print_note("skipping %zu of %zu problems, which are above %g GFLOP", listed - problems->count,
               listed, given->max_gflop);
  }
  return TW_OK;
}
