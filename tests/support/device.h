// The device that tests run on: $TILEWRIGHT_TEST_DEVICE is "cpu" (the default) or "gpu".
#ifndef TW_TESTS_DEVICE_H
#define TW_TESTS_DEVICE_H

#include <stdbool.h>
#include <tilewright/tilewright.h>

typedef struct test_device {
  cl_device_id id;
  cl_context opencl;
  cl_command_queue queue;  // in order
  tw_context *context;
  _Atomic unsigned warnings;
} test_device;

// With NULL options, the context prints and counts its warnings. It reads no tuning file, and has
// no disk cache, for which PoCL would compile each kernel twice.
tw_status test_device_open(test_device *device, const tw_context_options *options, tw_error *error);
void test_device_close(test_device *device);
bool test_device_has_f64(const test_device *device);

// For cmocka_run_group_tests: each test's *state is then the test_device.
int test_device_setup(void **state);
int test_device_teardown(void **state);

#endif
