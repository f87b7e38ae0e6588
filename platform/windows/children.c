#include "platform/children.h"

#include <stdlib.h>

const bool TW_CHILDREN_ARE_PROCESSES = false;

static tw_ending last;

int tw_child_start(int (*run)(void *user), void *user, double seconds) {
  (void)seconds;
  last = (tw_ending){.child = 1, .status = run(user)};
  return last.child;
}

bool tw_child_wait(tw_ending *ending) {
  *ending = last;
  last.child = 0;
  return ending->child > 0;
}

void *tw_shared_create(size_t bytes) { return calloc(1, bytes); }

void tw_shared_destroy(void *shared, size_t bytes) {
  (void)bytes;
  free(shared);
}
