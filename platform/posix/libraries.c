#include "platform/libraries.h"

#include <dlfcn.h>
#include <stdio.h>

void *tw_load_library(const char *file, tw_short_name *reason) {
  void *library = dlopen(file, RTLD_LAZY);
  if (!library) (void)snprintf(reason->text, sizeof reason->text, "%s", dlerror());
  return library;
}

tw_any_function tw_find_function(void *library, const char *name) {
  // ISO C has no cast between the two.
  const union {
    void *address;
    tw_any_function function;
  } found = {dlsym(library, name)};
  return found.function;
}

tw_any_function tw_find_hidden_function(const char *name) {
  return tw_find_function(RTLD_NEXT, name);
}
