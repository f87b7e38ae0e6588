// For tests of ownership and permissions, which do not bind root.
#ifndef TW_TESTS_OTHER_USER_H
#define TW_TESTS_OTHER_USER_H

#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

#include "unit.h"

enum { OTHER_USER = 65534 };  // also the group

// These two do nothing for an ordinary user.
static inline void give_up_root(void) {
  if (getuid() == 0) assert_int_equal(seteuid(OTHER_USER), 0);
}

static inline void regain_root(void) { assert_int_equal(seteuid(getuid()), 0); }

static inline bool is_owned_by(const char *path, uid_t user) {
  struct stat status;
  return stat(path, &status) == 0 && status.st_uid == user && status.st_gid == user;
}

#endif
