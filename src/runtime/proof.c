#include "runtime/proof.h"

#include "reference/host_check.h"
#include "runtime/device_data.h"
#include "runtime/opencl.h"
#include "runtime/proof_problem.h"

enum { SEED = 1 };

static tw_status launch_empty(const tw_driver *driver, cl_command_queue queue,
                              const tw_kernel *kernel, const tw_executable *executable,
                              tw_error *error) {
  cl_int code = CL_SUCCESS;
  cl_mem spare = clCreateBuffer(driver->opencl, CL_MEM_READ_WRITE, 1, NULL, &code);
  TW_TRY(tw_opencl_status(error, code, "clCreateBuffer"));
  tw_geometry geometry;
  tw_arguments arguments;
  tw_geometry_empty(kernel, &geometry);
  tw_arguments_empty(kernel, spare, &arguments);
  const tw_submission submission = {.queue = queue, .in_order = true};
  tw_status status =
      tw_executable_launch(executable, &geometry, &arguments, &submission, NULL, error);
  if (status == TW_OK) status = TW_CL(error, clFinish(queue));
  (void)clReleaseMemObject(spare);
  return status;
}

static tw_status solve(cl_command_queue queue, const tw_proof_problem *proof,
                       const tw_executable *executable, tw_error *error) {
  // The check learns from the config whether a stage rounds.
  char config[TW_CONFIG_TEXT_CAPACITY];
  tw_config_format(&proof->kernel.config, config);
  tw_problem problem = proof->problem;
  problem.config = config;
  tw_host_data host;
  TW_TRY(tw_host_data_create(&problem, TW_FILL_SMALL_INTEGERS, SEED, &host, error));
  tw_device_data data = {0};
  tw_status status = tw_host_data_fit_alpha(&host, error);
  if (status == TW_OK) status = tw_device_data_create(queue, &host, &data, error);
  if (status == TW_OK) status = tw_device_data_try(&data, &proof->kernel, executable, error);
  tw_device_data_release(&data);
  tw_host_data_release(&host);
  return status;
}

static tw_status run(const tw_driver *driver, cl_command_queue queue, const tw_kernel *kernel,
                     const tw_executable *executable, tw_error *error) {
  if (!driver->proves_kernels) return launch_empty(driver, queue, kernel, executable, error);
  for (tw_proof_kind kind = 0; kind < TW_PROOF_KIND_COUNT; kind++) {
    tw_proof_problem proof;
    if (!tw_proof_problem_of(kernel, kind, &proof)) {
      tw_log(&driver->logger, TW_LOG_INFO,
             "a kernel is not proven: its scales' blocks are too deep");
      return launch_empty(driver, queue, kernel, executable, error);
    }
    const tw_status status = solve(queue, &proof, executable, error);
    if (status == TW_WRONG_RESULT) {
      const tw_error cause = *error;
      return TW_FAIL(error, status, "the kernel fails its known-answer check on %zux%zux%zu: %s",
                     proof.problem.m, proof.problem.n, proof.problem.k, cause.message);
    }
    TW_TRY(status);
  }
  return TW_OK;
}

static bool is_lack_of_resources(cl_int code) {
  return code == CL_OUT_OF_RESOURCES || code == CL_INVALID_WORK_GROUP_SIZE ||
         code == CL_INVALID_WORK_ITEM_SIZE;
}

tw_status tw_prove(const tw_driver *driver, const tw_kernel *kernel,
                   const tw_executable *executable, tw_error *error) {
  cl_int code = CL_SUCCESS;
  cl_command_queue queue = clCreateCommandQueue(driver->opencl, driver->device, 0, &code);
  TW_TRY(tw_opencl_status(error, code, "clCreateCommandQueue"));
  tw_error cause;
  const tw_status status = run(driver, queue, kernel, executable, &cause);
  if (status != TW_OK) (void)clFinish(queue);  // one of its launches may have been enqueued
  (void)clReleaseCommandQueue(queue);
  if (status == TW_OK) return TW_OK;
  if (!is_lack_of_resources(cause.opencl_code)) {
    if (error) *error = cause;
    return status;
  }
  tw_describe(error, TW_UNSUPPORTED, "cannot launch %u units with %u bytes of local memory: %s",
              kernel->units, kernel->local_bytes, cause.message);
  if (error) error->opencl_code = cause.opencl_code;
  return TW_UNSUPPORTED;
}
