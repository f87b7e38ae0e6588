#include "include/miniature.h"

struct opaque {
#ifdef OPAQUE_GROWS
  size_t inserted;
#endif
  size_t secret;
};

size_t use(const opaque *handle, const sized *options) {
  return handle->secret + options->struct_size;
}

#ifndef FUNCTION_GOES
int old_function(void) { return 0; }
#endif

#ifdef NEW_FUNCTION
int new_function(void) { return 0; }
#endif
