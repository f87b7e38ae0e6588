// Copies of this process. Windows makes none: there a child runs to its end within the call that
// starts it, and its fault is the caller's.
#ifndef TW_PLATFORM_CHILDREN_H
#define TW_PLATFORM_CHILDREN_H

#include <stdbool.h>
#include <stddef.h>

extern const bool TW_CHILDREN_ARE_PROCESSES;

static inline size_t tw_children_at_once(size_t wanted) {
  return TW_CHILDREN_ARE_PROCESSES ? wanted : 1;
}

// `run` gives the exit status. A child that is still there after `seconds`, unless that is
// infinite, is ended. Returns a number above 0, or -1 with errno set.
int tw_child_start(int (*run)(void *user), void *user, double seconds);

typedef struct tw_ending {
  int child;
  int status;         // -1 if it did not exit
  const char *death;  // the signal that ended it; NULL if it exited, or ran out of time
} tw_ending;

// Waits for any child to end. False if none is left.
bool tw_child_wait(tw_ending *ending);

// Zeroed memory that children share with their parent. NULL if there is none.
void *tw_shared_create(size_t bytes);
void tw_shared_destroy(void *shared, size_t bytes);

#endif
