#include "platform/children.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

const bool TW_CHILDREN_ARE_PROCESSES = true;

int tw_child_start(int (*run)(void *user), void *user, double seconds) {
  (void)fflush(NULL);
  const pid_t child = fork();
  if (child != 0) return child;
  if (seconds < INT_MAX) alarm((unsigned)seconds);
  _exit(run(user));
}

bool tw_child_wait(tw_ending *ending) {
  int how = 0;
  *ending = (tw_ending){.child = wait(&how)};
  ending->status = WIFEXITED(how) ? WEXITSTATUS(how) : -1;
  if (WIFSIGNALED(how) && WTERMSIG(how) != SIGALRM) ending->death = strsignal(WTERMSIG(how));
  return ending->child > 0;
}

void *tw_shared_create(size_t bytes) {
  void *shared = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return shared == MAP_FAILED ? NULL : shared;
}

void tw_shared_destroy(void *shared, size_t bytes) {
  if (shared) munmap(shared, bytes);
}
