#include "platform/console.h"

#include <signal.h>
#include <unistd.h>

char **tw_console_open(int *argc, char **argv) {
  (void)argc;
  // Each result shows at once and in order with the notes, also through a pipe.
  setvbuf(stdout, NULL, _IOLBF, 0);
  setvbuf(stderr, NULL, _IOLBF, 0);
  signal(SIGXFSZ, SIG_IGN);  // a limit on a file's size then fails as a full disk does
  return argv;
}

bool tw_is_terminal(FILE *stream) { return isatty(fileno(stream)); }

void tw_lock_stream(FILE *stream) { flockfile(stream); }
void tw_unlock_stream(FILE *stream) { funlockfile(stream); }

// Ctrl-C is blocked and polled, not handled: a driver's compiler installs handlers of its own, and
// starts a linker that must not die halfway. Threads and children inherit the block.
void tw_defer_interrupts(void) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigprocmask(SIG_BLOCK, &signals, NULL);
}

bool tw_is_interrupted(void) {
  sigset_t signals;
  return sigpending(&signals) == 0 && sigismember(&signals, SIGINT) == 1;
}
