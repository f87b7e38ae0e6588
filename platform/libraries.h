// Shared libraries that are found at run time.
#ifndef TW_PLATFORM_LIBRARIES_H
#define TW_PLATFORM_LIBRARIES_H

#include "platform/system.h"

// A library's file name on each kind of system.
#ifdef _WIN32
#define TW_LIBRARY_FILE(on_unix, on_windows) on_windows
#else
#define TW_LIBRARY_FILE(on_unix, on_windows) on_unix
#endif

// NULL on failure, which `reason` then explains. The library stays loaded.
void *tw_load_library(const char *file, tw_short_name *reason);

typedef void (*tw_any_function)(void);

// NULL if there is none.
tw_any_function tw_find_function(void *library, const char *name);
// The function of that name which the caller's own library hides. Windows hides none.
tw_any_function tw_find_hidden_function(const char *name);

#endif
