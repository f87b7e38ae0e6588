// Where the user's own files go.
#ifndef TW_BASE_PATHS_H
#define TW_BASE_PATHS_H

#include <limits.h>
#include <stdbool.h>

#include <tilewright/status.h>

// An environment variable; NULL if it is empty or unset, or if the program is set-user-ID.
const char *tw_environment(const char *name);
bool tw_environment_is_on(const char *name);  // set, and not to 0

// `given` if it is neither NULL nor empty, else $`own_variable`, else $`xdg_variable`/`leaf`, else
// $HOME/`home_folder`/`leaf`.
typedef struct tw_location {
  const char *own_variable;
  const char *xdg_variable;
  const char *home_folder;
  const char *leaf;
} tw_location;

tw_status tw_path_locate(const tw_location *location, const char *given, char path[PATH_MAX],
                         tw_error *error);
// The last two of those.
tw_status tw_path_of_user(const tw_location *location, char path[PATH_MAX], tw_error *error);

// Makes a relative path absolute, so that it outlasts a change of directory.
tw_status tw_path_absolute(const char *given, char path[PATH_MAX], tw_error *error);

// A path's last part, and the folder that holds it.
const char *tw_path_name(const char *path);
void tw_path_folder(const char *path, char folder[PATH_MAX]);

// Where a chain of symbolic links ends, which need not exist. It stops at a descriptor's name.
// False, with errno set, for a chain or a path that is too long.
bool tw_path_follow_links(const char *path, char target[PATH_MAX]);

// The descriptor of this process that a path such as /dev/fd/1 names, or -1.
int tw_path_descriptor(const char *path);

// Root gives what it has just created, and holds open as `file`, to the owner of its folder.
// Else one run under sudo would lock a user out of their own files.
void tw_path_give_to_folder_owner(const char *path, int file);

// Creates what is missing of the directories that lead to `path`, each for its owner alone.
tw_status tw_path_make_parents(const char *path, tw_error *error);

#endif
