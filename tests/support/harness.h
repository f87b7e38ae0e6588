// Runs a case on the test device and judges it. Only ASSERT_MATMUL needs unit.h.
#ifndef TW_TESTS_HARNESS_H
#define TW_TESTS_HARNESS_H

#include "device.h"
#include "host_case.h"

// TW_OK, TW_WRONG_RESULT, or the library's own refusal. A refusal that changed a buffer is wrong.
// On a device without f64, the refusal of a case that needs it is the right result.
// So that no fallback hides a broken kernel, a call that the device counts a warning for fails.
// The message starts with the problem's shape, types and layouts.
tw_status run_case(const test_device *device, const matmul_case *spec, tw_error *error);

// Fails the cmocka test unless the case is right; its arguments initialise a matmul_case.
//   ASSERT_MATMUL(device, .problem = {.m = 5, .n = 7, .k = 3, .alpha = 1}, .pitch = PITCH_ODD);
#define ASSERT_MATMUL(device, ...) \
  ASSERT_OK(run_case(device, &(matmul_case){__VA_ARGS__}, &failure))

// The steps of run_case, for a test that edits the data or makes the call in its own way.
typedef struct device_case {
  const test_device *device;
  const host_case *host;
  tw_problem problem;  // with its buffers
} device_case;

tw_status device_case_create(const test_device *device, const host_case *host, device_case *run,
                             tw_error *error);
void device_case_release(device_case *run);
// These read on the device's queue; work on any other queue must be complete.
tw_status device_case_verify(const device_case *run, tw_error *error);
tw_status device_case_verify_untouched(const device_case *run, tw_error *error);
// Copies the whole of the output's buffer, and fails if the call changed any other.
tw_status device_case_read_output(const device_case *run, uint8_t *output, tw_error *error);

// All the steps, for a host_case that the test has edited.
tw_status run_host_case(const test_device *device, const host_case *host, tw_error *error);

#endif
