#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void tw_describe(tw_error *error, tw_status status, const char *format, ...) {
  if (!error) return;
  error->status = status;
  error->opencl_code = 0;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
}

const char *tw_status_name(tw_status status) {
  switch (status) {
    case TW_OK:
      return "ok";
    case TW_INVALID_ARGUMENT:
      return "invalid argument";
    case TW_INVALID_CONFIG:
      return "invalid config";
    case TW_UNSUPPORTED:
      return "unsupported by the device";
    case TW_OUT_OF_MEMORY:
      return "out of memory";
    case TW_COMPILE_FAILED:
      return "compile failed";
    case TW_OPENCL_FAILED:
      return "OpenCL failed";
    case TW_IO_FAILED:
      return "input or output failed";
    case TW_WRONG_RESULT:
      return "wrong result";
  }
  return "unknown status";
}

const char *tw_version(void) { return TW_VERSION; }
