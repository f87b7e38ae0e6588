// Where the user's own files go.
#ifndef TW_BASE_PATHS_H
#define TW_BASE_PATHS_H

#include <stdbool.h>

#include <tilewright/status.h>

#include "platform/files.h"
#include "platform/system.h"

bool tw_environment_is_on(const char *name);  // set, and not to 0

// `given` if it is neither NULL nor empty, else $`own_variable`, else `leaf` in the user's folder.
typedef struct tw_location {
  const char *own_variable;
  const tw_user_folder *folder;
  const char *leaf;
} tw_location;

tw_status tw_path_locate(const tw_location *location, const char *given, char path[TW_PATH_BYTES],
                         tw_error *error);
// The last of those.
tw_status tw_path_of_user(const tw_location *location, char path[TW_PATH_BYTES], tw_error *error);

// Makes a relative path absolute, so that it outlasts a change of directory.
tw_status tw_path_absolute(const char *given, char path[TW_PATH_BYTES], tw_error *error);

// Creates what is missing of the directories that lead to `path`, each for its owner alone.
tw_status tw_path_make_parents(const char *path, tw_error *error);

#endif
