// What a path leads to.
#ifndef TW_PLATFORM_POSIX_PLACES_H
#define TW_PLATFORM_POSIX_PLACES_H

#include "platform/files.h"

// A path's last part, and the folder that holds it.
const char *tw_path_name(const char *path);
void tw_path_folder(const char *path, char folder[TW_PATH_BYTES]);

// Where a chain of symbolic links ends, which need not exist. It stops at a descriptor's name.
// False, with errno set, for a chain or a path that is too long.
bool tw_path_follow_links(const char *path, char target[TW_PATH_BYTES]);

// The descriptor of this process that a path such as /dev/fd/1 names, or -1.
int tw_path_descriptor(const char *path);

// Root gives what it has just created, and holds open as `file`, to the owner of its folder.
void tw_path_give_to_folder_owner(const char *path, int file);

#endif
