#include "platform/libraries.h"

#include "platform/windows/api.h"

void *tw_load_library(const char *file, tw_short_name *reason) {
  // Else it would take a DLL from the current folder, ahead of those on the path.
  SetDllDirectoryW(L"");
  void *library = LoadLibraryA(file);
  if (!library) {
    (void)snprintf(reason->text, sizeof reason->text, "cannot load %s (error %lu)", file,
                   GetLastError());
  }
  return library;
}

tw_any_function tw_find_function(void *library, const char *name) {
  return (tw_any_function)GetProcAddress(library, name);
}

tw_any_function tw_find_hidden_function(const char *name) {
  (void)name;
  return NULL;
}
