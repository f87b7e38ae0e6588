#include "common/fail.h"

#include <stdarg.h>
#include <stdio.h>

void describe_failure(tw_error *error, tw_status status, const char *format, ...) {
  if (!error) return;
  *error = (tw_error){.status = status};
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
}

tw_status prefix_error(tw_error *error, const char *format, ...) {
  char prefix[TW_MESSAGE_CAPACITY / 2];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(prefix, sizeof prefix, format, arguments);
  va_end(arguments);
  const tw_error cause = *error;
  return FAIL(error, cause.status, "%s: %s", prefix, cause.message);
}
