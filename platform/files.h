// Files and folders. Paths are UTF-8 on Windows too.
// The functions that return an int return 0 or a value of errno.
#ifndef TW_PLATFORM_FILES_H
#define TW_PLATFORM_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { TW_PATH_BYTES = 4096 };

bool tw_is_path_separator(char byte);
bool tw_path_is_absolute(const char *path);
// Of the part that cannot be created, with its separator: "/", a drive, or a server's share.
size_t tw_path_root_length(const char *path);

// For a relative path.
int tw_full_path(const char *given, char path[TW_PATH_BYTES]);

typedef enum tw_file_kind { TW_REGULAR_FILE, TW_FOLDER, TW_OTHER_FILE } tw_file_kind;

typedef struct tw_file_facts {
  tw_file_kind kind;
  uint64_t bytes;
  int64_t written;  // in microseconds since 1970
  // These two are false on Windows, whose access lists are not examined.
  bool is_anothers;  // neither this user's nor root's
  bool others_may_write;
  unsigned owner, mode;
} tw_file_facts;

int tw_look_at_file(const char *path, tw_file_facts *facts);
int tw_look_at_stream(FILE *stream, tw_file_facts *facts);

// 0 if something has that name.
static inline int tw_find_file(const char *path) {
  return tw_look_at_file(path, &(tw_file_facts){0});
}

// As fopen, for "r", "w" or "a". No line ending is changed, and no child program inherits it.
FILE *tw_open_file(const char *path, char mode);

int tw_remove_file(const char *path);
void tw_touch_file(const char *path);  // it counts as written just now

// Visits the regular files, and no link to one.
typedef void tw_file_visitor(void *user, const char *name, const tw_file_facts *facts);
int tw_list_folder(const char *path, tw_file_visitor *visit, void *user);

// Creates a folder for its owner alone, unless it exists. With `for_parents_owner`, root gives it
// to the owner of the folder above: else one run under sudo would lock a user out of their own
// files.
int tw_make_folder(const char *path, bool for_parents_owner);

// Writes as `cp` would. A file keeps its owner, permissions and links, and is refused if it is
// read-only; a new one gets `mode`, less the umask. A symbolic link is followed, even to nothing
// yet. A pipe, a device or a descriptor such as /dev/stdout is just written to.
// A lack of space keeps the old bytes. Where it can, it renames a new file into place, so that a
// reader too sees either the old bytes or the new.
int tw_write_file(const char *path, const void *bytes, size_t length, unsigned mode);

// For the library's own files: renames a new one into place, whatever was there.
int tw_replace_file(const char *path, const void *bytes, size_t length, unsigned mode);

// A file in the making is "<its target's name, cut short if it is long>.<8 hex digits>.tmp".
#define TW_TEMPORARY_SUFFIX ".tmp"

#endif
