#ifndef TW_TESTS_CLBLAST_CLIENT_H
#define TW_TESTS_CLBLAST_CLIENT_H

#include <clblast_c.h>

#include "device.h"
#include "examples/opencl_setup.h"
#include "unit.h"

// The tests' device, with no Tilewright context on it.
static inline opencl open_test_device(void) {
  test_device device;
  tw_error error;
  if (test_device_open(&device, NULL, &error) != TW_OK) die(error.message);
  tw_context_destroy(device.context);
  return (opencl){device.id, device.opencl, device.queue};
}

#endif
