#include "runtime/driver.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "base/paths.h"
#include "runtime/fitted_costs.h"
#include "runtime/opencl.h"

static tw_status key_of(cl_device_id device, tw_key *key, tw_error *error) {
  static const struct {
    tw_status (*ask)(cl_device_id, cl_uint, char **, tw_error *);
    cl_uint name;
  } PARTS[] = {
      {tw_platform_text, CL_PLATFORM_NAME}, {tw_platform_text, CL_PLATFORM_VERSION},
      {tw_device_text, CL_DEVICE_NAME},     {tw_device_text, CL_DEVICE_VERSION},
      {tw_device_text, CL_DRIVER_VERSION},
  };
  *key = tw_key_add_text((tw_key){0}, tw_version());
  for (size_t nth = 0; nth < TW_COUNT(PARTS); nth++) {
    char *text = NULL;
    TW_TRY(PARTS[nth].ask(device, PARTS[nth].name, &text, error));
    *key = tw_key_add_text(*key, text);
    free(text);
  }
  return TW_OK;
}

tw_status tw_driver_open(cl_context opencl, cl_device_id device, const tw_context_options *options,
                         tw_driver *driver, tw_error *error) {
  *driver = (tw_driver){.opencl = opencl,
                        .device = device,
                        .proves_kernels = !options->no_kernel_proof &&
                                          !tw_environment_is_on("TILEWRIGHT_NO_KERNEL_PROOF"),
                        .compiles_in_background = options->compile_in_background ||
                                                  tw_environment_is_on("TILEWRIGHT_BACKGROUND"),
                        .logger = {options->log, options->log_user}};
  TW_TRY(tw_probe(device, options->portable_only, &driver->profile, &driver->terms, error));
  if (driver->terms.obstacle) {
    return TW_FAIL(error, TW_UNSUPPORTED, "the device %s, so Tilewright cannot use it",
                   driver->terms.obstacle);
  }
  tw_take_fitted_costs(options, &driver->logger, &driver->profile);
  TW_TRY(key_of(device, &driver->key, error));
  tw_store_locate(options, &driver->store);
  (void)clRetainContext(opencl);
  (void)clRetainDevice(device);
  return TW_OK;
}

void tw_driver_close(tw_driver *driver) {
  (void)clReleaseContext(driver->opencl);
  (void)clReleaseDevice(driver->device);
}
