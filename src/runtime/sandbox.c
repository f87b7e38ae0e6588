#include "runtime/sandbox.h"

#include "runtime/opencl.h"

tw_status tw_sandbox_open(const tw_driver *driver, tw_sandbox *sandbox, tw_error *error) {
  *sandbox = (tw_sandbox){0};
  cl_platform_id platform = NULL;
  TW_TRY(TW_CL(error, clGetDeviceInfo(driver->device, CL_DEVICE_PLATFORM, TW_INTO(platform))));
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform,
                                              0};
  cl_int code = CL_SUCCESS;
  sandbox->opencl = clCreateContext(properties, 1, &driver->device, NULL, NULL, &code);
  TW_TRY(tw_opencl_status(error, code, "clCreateContext"));
  sandbox->queue = clCreateCommandQueue(sandbox->opencl, driver->device, 0, &code);
  if (code != CL_SUCCESS) tw_sandbox_close(sandbox);
  return tw_opencl_status(error, code, "clCreateCommandQueue");
}

void tw_sandbox_close(tw_sandbox *sandbox) {
  if (sandbox->queue) {
    (void)clFinish(sandbox->queue);
    (void)clReleaseCommandQueue(sandbox->queue);
  }
  if (sandbox->opencl) (void)clReleaseContext(sandbox->opencl);
  *sandbox = (tw_sandbox){0};
}

tw_context_options tw_sandbox_options(const tw_driver *driver) {
  return (tw_context_options){.struct_size = sizeof(tw_context_options),
                              .no_disk_cache = true,
                              .no_tuning_file = true,
                              .log = driver->logger.function,
                              .log_user = driver->logger.user,
                              .profile_file = "",
                              .no_kernel_proof = true};
}
