// What the options that several commands share ask for.
#ifndef TW_CLI_CHOICES_H
#define TW_CLI_CHOICES_H

#include <tilewright/profile.h>

#include "options/options.h"
#include "options/suite.h"

tw_status check_one_config(const options *given, tw_error *error);
tw_status check_shape_or_suite(const options *given, tw_error *error);
tw_status check_shape_suite_or_random(const options *given, tw_error *error);
tw_status check_device_or_target(const options *given, tw_error *error);

// The profile that --target and --portable ask for. The caller destroys it.
tw_status open_target(const options *given, tw_profile **profile, tw_error *error);

// What --shape or --suite names, less what --max-gflop skips. The caller releases it.
tw_status load_problems(const options *given, suite *problems, tw_error *error);

// All that a draw asks of a device.
typedef struct device_kind {
  bool is_cpu, has_f64;
} device_kind;

device_kind kind_of_device(const tw_profile *profile);

// What --random draws, less what --max-gflop skips and the device lacks. The caller releases it.
tw_status draw_problems(const options *given, device_kind device, suite *problems, tw_error *error);

#endif
