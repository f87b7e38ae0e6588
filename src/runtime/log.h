// The caller's log.
#ifndef TW_RUNTIME_LOG_H
#define TW_RUNTIME_LOG_H

#include <tilewright/tilewright.h>

#include "platform/compiler.h"

typedef struct tw_logger {
  tw_log_function function;  // NULL: no log
  void *user;
} tw_logger;

// Never call it with a lock held that a warm call takes.
TW_PRINTF(3, 4)
void tw_log(const tw_logger *logger, tw_log_level level, const char *format, ...);

#endif
