#include "options/choices.h"

#include "common/fail.h"
#include "common/messages.h"
#include "common/numbers.h"
#include "options/draw.h"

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

tw_status check_shape_suite_or_random(const options *given, tw_error *error) {
  if (given->seed.is_given && !given->random) return REFUSE("--seed goes with --random N");
  if ((given->spec.m != 0) + (given->suite != NULL) + (given->random != 0) != 1) {
    return REFUSE("give either --shape MxNxK, --suite FILE or --random N");
  }
  return given->random ? TW_OK : check_shape_or_suite(given, error);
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

static tw_status skip_large(const options *given, suite *problems, tw_error *error) {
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

tw_status load_problems(const options *given, suite *problems, tw_error *error) {
  TRY(suite_load(given->suite, &given->spec, problems, error));
  return skip_large(given, problems, error);
}

device_kind kind_of_device(const tw_profile *profile) {
  tw_profile_info info = {.struct_size = sizeof info};
  tw_profile_get_info(profile, &info, NULL);
  return (device_kind){info.is_cpu, tw_profile_has_feature(profile, "f64")};
}

static tw_status skip_f64(suite *problems, tw_error *error) {
  const size_t drawn = problems->count;
  problems->count = 0;
  for (const problem_spec *row = problems->rows; row < problems->rows + drawn; row++) {
    if (!needs_f64(row->dtype)) problems->rows[problems->count++] = *row;
  }
  if (!problems->count) {
    suite_release(problems);
    return FAIL(error, TW_UNSUPPORTED, "every problem is in f64, which the device lacks");
  }
  if (problems->count < drawn) {
    print_note("skipping %zu of %zu problems, since the device has no f64", drawn - problems->count,
               drawn);
  }
  return TW_OK;
}

tw_status draw_problems(const options *given, device_kind device, suite *problems,
                        tw_error *error) {
  TRY(suite_draw(given->random, given->seed.value, device.is_cpu, &given->spec, problems, error));
  if (!device.has_f64) TRY(skip_f64(problems, error));
  return skip_large(given, problems, error);
}
