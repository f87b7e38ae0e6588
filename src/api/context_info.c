#include <stdlib.h>

#include <tilewright/tilewright.h>

#include "base/error.h"
#include "runtime/context.h"

const char *tw_context_tuning_file(const tw_context *context) {
  return context && *context->tuning_file ? context->tuning_file : NULL;
}

tw_status tw_context_profile(tw_context *context, tw_profile **profile, tw_error *error) {
  if (!profile) return TW_FAIL(error, TW_INVALID_ARGUMENT, "profile is NULL");
  *profile = NULL;
  if (!context) return TW_FAIL(error, TW_INVALID_ARGUMENT, "context is NULL");
  *profile = malloc(sizeof **profile);
  if (!*profile) return TW_NO_MEMORY(error);
  **profile = tw_guard_profile(&context->guard);
  return TW_OK;
}
