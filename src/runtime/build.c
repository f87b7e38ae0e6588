#include "runtime/build.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "generate/callers_epilogue.h"
#include "generate/retarget.h"
#include "platform/clock.h"
#include "runtime/opencl.h"
#include "runtime/proof.h"

tw_key tw_source_key(const tw_driver *driver, const tw_source *source) {
  tw_key key = tw_key_add(driver->key, source->text, source->length);
  return tw_key_add_text(key, source->options);
}

static tw_status report_build_log(const tw_driver *driver, const tw_source *source,
                                  cl_program program, cl_int code, tw_error *error) {
  size_t size = 0;
  (void)clGetProgramBuildInfo(program, driver->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char *log = calloc(size + 1, 1);
  if (!log) return TW_NO_MEMORY(error);
  (void)clGetProgramBuildInfo(program, driver->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  tw_text renumbered = {0};
  tw_renumber_log(source->epilogue_line, log, &renumbered);
  tw_describe(error, TW_COMPILE_FAILED, "the kernel does not compile (%d):\n%s", code,
              renumbered.failed ? log : renumbered.data);
  free(renumbered.data);
  if (error) error->opencl_code = code;
  free(log);
  return TW_COMPILE_FAILED;
}

static tw_status build_program(const tw_driver *driver, const tw_source *source, cl_program program,
                               tw_error *error) {
  char options[2 * sizeof source->options];
  (void)snprintf(options, sizeof options, "%s%s", source->options, driver->terms.options);
  const cl_int code = clBuildProgram(program, 1, &driver->device, options, NULL, NULL);
  // Drivers differ in the code with which they refuse a kernel for its resources.
  if (code != CL_SUCCESS && code != CL_OUT_OF_HOST_MEMORY) {
    return report_build_log(driver, source, program, code, error);
  }
  return tw_opencl_status(error, code, "clBuildProgram");
}

static tw_status build_source(const tw_driver *driver, const tw_source *source,
                              tw_executable *executable, tw_error *error) {
  const char *text = source->text;
  cl_int code = CL_SUCCESS;
  executable->program = clCreateProgramWithSource(driver->opencl, 1, &text, &source->length, &code);
  TW_TRY(tw_opencl_status(error, code, "clCreateProgramWithSource"));
  return build_program(driver, source, executable->program, error);
}

static tw_status build_binary(const tw_driver *driver, const tw_source *source,
                              const tw_text *binary, tw_executable *executable, tw_error *error) {
  const unsigned char *bytes = (const unsigned char *)binary->data;
  cl_int code = CL_SUCCESS;
  executable->program = clCreateProgramWithBinary(driver->opencl, 1, &driver->device,
                                                  &binary->length, &bytes, NULL, &code);
  TW_TRY(tw_opencl_status(error, code, "clCreateProgramWithBinary"));
  return build_program(driver, source, executable->program, error);
}

static tw_status create_entries(const tw_kernel *kernel, tw_executable *executable,
                                tw_error *error) {
  for (tw_entry nth = 0; nth < TW_ENTRY_COUNT; nth++) {
    if (!tw_kernel_entry_name(kernel, nth)) continue;
    cl_int code = CL_SUCCESS;
    executable->entries[nth] =
        clCreateKernel(executable->program, tw_kernel_entry_name(kernel, nth), &code);
    if (code == CL_OUT_OF_RESOURCES) {
      tw_opencl_describe(error, TW_UNSUPPORTED, code, "clCreateKernel");
      return TW_UNSUPPORTED;
    }
    TW_TRY(tw_opencl_status(error, code, "clCreateKernel"));
  }
  return TW_OK;
}

// The program was built for one device, so only one of its binaries has a size.
static tw_status fetch_binary(cl_program program, tw_text *binary, tw_error *error) {
  size_t sizes[TW_MAX_DEVICES] = {0};
  size_t answered = 0;
  TW_TRY(TW_CL(error,
               clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &answered)));
  const size_t count = answered / sizeof *sizes;
  size_t ours = 0;
  size_t built = 0;
  for (size_t nth = 0; nth < count; nth++) {
    if (sizes[nth] == 0) continue;
    ours = nth;
    built++;
  }
  if (built != 1) {
    return TW_FAIL(error, TW_UNSUPPORTED, "the driver gives %zu binaries for one device", built);
  }
  *binary = (tw_text){.data = calloc(sizes[ours] + 1, 1), .length = sizes[ours]};
  if (!binary->data) return TW_NO_MEMORY(error);
  char *targets[TW_MAX_DEVICES] = {0};
  targets[ours] = binary->data;
  return TW_CL(
      error, clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof(char *), targets, NULL));
}

static tw_status retarget(const tw_driver *driver, const tw_source *source,
                          tw_executable *executable, tw_text *binary, tw_error *error) {
  tw_text ptx = {0};
  tw_status status = fetch_binary(executable->program, &ptx, error);
  if (status == TW_OK) status = tw_retarget_ptx(ptx.data, strlen(ptx.data), binary, error);
  free(ptx.data);
  TW_TRY(status);
  binary->length++;
  tw_executable_release(executable);
  return build_binary(driver, source, binary, executable, error);
}

// So that no context which proves its kernels takes one from a context which does not.
tw_key tw_unproven_key(tw_key key) { return tw_key_add_text(key, "unproven"); }

static tw_status compile(const tw_driver *driver, const tw_kernel *kernel, const tw_source *source,
                         tw_executable *executable, tw_text *binary, tw_error *error) {
  TW_TRY(build_source(driver, source, executable, error));
  if (source->needs_retarget) TW_TRY(retarget(driver, source, executable, binary, error));
  TW_TRY(create_entries(kernel, executable, error));
  TW_TRY(tw_prove(driver, kernel, executable, error));
  if (!*driver->store.directory) return TW_OK;
  tw_error reason;
  if (binary->data || fetch_binary(executable->program, binary, &reason) == TW_OK) {
    const tw_key key = tw_source_key(driver, source);
    tw_store_save(&driver->store, driver->proves_kernels ? key : tw_unproven_key(key), binary->data,
                  binary->length);
  } else {
    tw_log(&driver->logger, TW_LOG_WARNING, "a kernel is not cached: %s", reason.message);
  }
  return TW_OK;
}

// A driver may put off loading a binary's code until its first launch, which no call is to wait
// for.
static tw_status launch_once(const tw_driver *driver, const tw_kernel *kernel,
                             const tw_executable *executable, tw_error *error) {
  if (!driver->compiles_in_background) return TW_OK;
  tw_driver trusting = *driver;
  trusting.proves_kernels = false;
  return tw_prove(&trusting, kernel, executable, error);
}

static bool load(const tw_driver *driver, const tw_kernel *kernel, const tw_source *source,
                 tw_executable *executable) {
  tw_text binary;
  const tw_key key = tw_source_key(driver, source);
  if (!tw_store_load(&driver->store, key, &binary) &&
      (driver->proves_kernels || !tw_store_load(&driver->store, tw_unproven_key(key), &binary))) {
    return false;
  }
  tw_error reason;
  const bool loaded = build_binary(driver, source, &binary, executable, &reason) == TW_OK &&
                      create_entries(kernel, executable, &reason) == TW_OK &&
                      launch_once(driver, kernel, executable, &reason) == TW_OK;
  free(binary.data);
  if (!loaded) {
    tw_log(&driver->logger, TW_LOG_WARNING, "the driver refuses a cached binary: %s",
           reason.message);
    tw_executable_release(executable);
  }
  return loaded;
}

tw_status tw_executable_build(const tw_driver *driver, const tw_kernel *kernel,
                              const tw_source *source, tw_executable *executable,
                              tw_cache_stats *stats, tw_error *error) {
  *executable = (tw_executable){0};
  const size_t argument_bytes = tw_argument_bytes(kernel);
  if (argument_bytes > driver->terms.argument_bytes) {
    return TW_FAIL(error, TW_UNSUPPORTED,
                   "the kernel's arguments take %zu bytes, and the device allows %zu",
                   argument_bytes, driver->terms.argument_bytes);
  }
  const double start = tw_now();
  const bool loaded = load(driver, kernel, source, executable);
  tw_text binary = {0};
  const tw_status status =
      loaded ? TW_OK : compile(driver, kernel, source, executable, &binary, error);
  free(binary.data);
  const double seconds = tw_now() - start;
  if (stats && loaded) {
    stats->disk_hits++;
  } else if (stats) {
    stats->misses++;
    stats->compile_seconds += seconds;
  }
  if (status != TW_OK) {
    tw_executable_release(executable);
    return status;
  }
  char config[TW_CONFIG_TEXT_CAPACITY];
  tw_config_format(&kernel->config, config);
  tw_log(&driver->logger, TW_LOG_INFO, "%s in %.0f ms: %s",
         loaded ? "disk cache hit, loaded" : "cache miss, compiled", 1e3 * seconds, config);
  return TW_OK;
}
