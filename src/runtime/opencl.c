#include "runtime/opencl.h"

#include <stdlib.h>
#include <string.h>

#include "platform/clock.h"

#define NAME(code) [-(code)] = #code

static const char *const CODE_NAMES[] = {
    NAME(CL_DEVICE_NOT_FOUND),
    NAME(CL_DEVICE_NOT_AVAILABLE),
    NAME(CL_COMPILER_NOT_AVAILABLE),
    NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    NAME(CL_OUT_OF_RESOURCES),
    NAME(CL_OUT_OF_HOST_MEMORY),
    NAME(CL_BUILD_PROGRAM_FAILURE),
    NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET),
    NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    NAME(CL_INVALID_VALUE),
    NAME(CL_INVALID_PLATFORM),
    NAME(CL_INVALID_DEVICE),
    NAME(CL_INVALID_CONTEXT),
    NAME(CL_INVALID_QUEUE_PROPERTIES),
    NAME(CL_INVALID_COMMAND_QUEUE),
    NAME(CL_INVALID_MEM_OBJECT),
    NAME(CL_INVALID_BINARY),
    NAME(CL_INVALID_BUILD_OPTIONS),
    NAME(CL_INVALID_PROGRAM),
    NAME(CL_INVALID_PROGRAM_EXECUTABLE),
    NAME(CL_INVALID_KERNEL_NAME),
    NAME(CL_INVALID_ARG_INDEX),
    NAME(CL_INVALID_ARG_VALUE),
    NAME(CL_INVALID_ARG_SIZE),
    NAME(CL_INVALID_KERNEL_ARGS),
    NAME(CL_INVALID_WORK_GROUP_SIZE),
    NAME(CL_INVALID_WORK_ITEM_SIZE),
    NAME(CL_INVALID_EVENT_WAIT_LIST),
    NAME(CL_INVALID_EVENT),
    NAME(CL_INVALID_OPERATION),
    NAME(CL_INVALID_BUFFER_SIZE),
    NAME(CL_INVALID_GLOBAL_WORK_SIZE),
};

void tw_opencl_describe(tw_error *error, tw_status status, cl_int code, const char *what) {
  if (!error) return;
  const cl_int count = sizeof CODE_NAMES / sizeof *CODE_NAMES;
  const char *name = code < 0 && code > -count ? CODE_NAMES[-code] : NULL;
  tw_describe(error, status, "%.*s failed with %s (%d)", (int)strcspn(what, "("), what,
              name ? name : "an OpenCL error", code);
  error->opencl_code = code;
}

// Asks the platform if there is one, else the device.
static tw_status ask(cl_platform_id platform, cl_device_id device, cl_uint name, size_t size,
                     char *text, size_t *needed, tw_error *error) {
  if (platform) return TW_CL(error, clGetPlatformInfo(platform, name, size, text, needed));
  return TW_CL(error, clGetDeviceInfo(device, name, size, text, needed));
}

static tw_status ask_text(cl_platform_id platform, cl_device_id device, cl_uint name, char **text,
                          tw_error *error) {
  size_t size = 0;
  TW_TRY(ask(platform, device, name, 0, NULL, &size, error));
  char *answer = calloc(size + 1, 1);
  if (!answer) return TW_NO_MEMORY(error);
  const tw_status status = ask(platform, device, name, size, answer, NULL, error);
  if (status == TW_OK) {
    *text = answer;
  } else {
    free(answer);
  }
  return status;
}

tw_status tw_device_text(cl_device_id device, cl_device_info name, char **text, tw_error *error) {
  *text = NULL;
  return ask_text(NULL, device, name, text, error);
}

tw_status tw_platform_text(cl_device_id device, cl_platform_info name, char **text,
                           tw_error *error) {
  *text = NULL;
  cl_platform_id platform = NULL;
  TW_TRY(TW_CL(error, clGetDeviceInfo(device, CL_DEVICE_PLATFORM, TW_INTO(platform))));
  return ask_text(platform, device, name, text, error);
}

tw_status tw_event_wait_until(cl_event event, double deadline, bool *finished, tw_error *error) {
  for (;;) {
    cl_int state = CL_QUEUED;
    TW_TRY(TW_CL(error, clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, TW_INTO(state))));
    *finished = state <= CL_COMPLETE;
    if (*finished || tw_now() >= deadline) return TW_OK;
    tw_sleep(1e-4);
  }
}
