#include "runtime/log.h"

#include <stdarg.h>
#include <stdio.h>

void tw_log(const tw_logger *logger, tw_log_level level, const char *format, ...) {
  if (!logger->function) return;
  char message[2 * TW_MESSAGE_CAPACITY];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  logger->function(logger->user, level, message);
}
