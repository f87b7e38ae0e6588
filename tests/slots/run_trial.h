// Runs a trial's kernel on a device.
#ifndef TW_TESTS_RUN_TRIAL_H
#define TW_TESTS_RUN_TRIAL_H

#include "combination.h"
#include "device.h"

// Gives the device's profile, with the vendor features that pass their known-answer checks.
tw_profile prepare_for_trials(const test_device *device);

// Exact on shapes that are cut to the kernel's stage: ragged every way, whole, and tiny.
tw_status trial_run(const test_device *device, const trial *subject, tw_error *error);

#endif
