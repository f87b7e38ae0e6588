#include "fit/workers.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/fail.h"
#include "common/messages.h"
#include "common/numbers.h"

enum { GRACE_SECONDS = 4, EXIT_NO_DEVICE = 3, MAX_PROCESSES = 256 };

typedef struct seat {
  pid_t worker;
  size_t task;  // SIZE_MAX before the first
} seat;

typedef struct ledger {
  seat seats[MAX_PROCESSES];
  atomic_size_t taken;
  atomic_flag has_failure;
  tw_error failure;
} ledger;

void *shared_create(size_t bytes) {
  void *shared = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return shared == MAP_FAILED ? NULL : shared;
}

void shared_destroy(void *shared, size_t bytes) {
  if (shared) munmap(shared, bytes);
}

// The process ends straight after this, which is quicker than closing the session.
static int serve(const options *given, const work *all, ledger *shared, seat *own) {
  alarm((unsigned)fmax(all->deadline - now(), 0) + GRACE_SECONDS);
  // NVIDIA's driver runs out of channels for many contexts with their usual eight each.
  if (all->processes > 1) setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
  options quiet = *given;
  quiet.verbose = false;
  static session on;
  tw_error error;
  if (session_open(&quiet, &on, &error) != TW_OK) {
    if (!atomic_flag_test_and_set(&shared->has_failure)) shared->failure = error;
    return EXIT_NO_DEVICE;
  }
  while (now() < all->deadline && (own->task = shared->taken++) < all->tasks) {
    if (!all->run(&on, own->task, all->user)) return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}

static void start_worker(const options *given, const work *all, ledger *shared, seat *own) {
  fflush(NULL);
  own->task = SIZE_MAX;
  const pid_t worker = fork();
  if (worker == 0) _exit(serve(given, all, shared, own));
  own->worker = worker;
  if (worker < 0 && !atomic_flag_test_and_set(&shared->has_failure)) {
    describe_failure(&shared->failure, TW_IO_FAILED, "cannot start a worker: %s", strerror(errno));
  }
}

// Whether to replace the worker. One that dies before its first task would be started for ever.
static bool settle(const work *all, size_t task, int ending) {
  const bool had_task = task < all->tasks;
  if (!WIFSIGNALED(ending)) return had_task && WEXITSTATUS(ending) == EXIT_FAILURE;
  if (WTERMSIG(ending) == SIGALRM) return false;
  char cause[128];
  snprintf(cause, sizeof cause, "a worker died: %s", strsignal(WTERMSIG(ending)));
  if (had_task && all->blame) {
    all->blame(task, cause, all->user);
  } else {
    print_note("%s", cause);
  }
  return had_task;
}

tw_status workers_run(const options *given, const work *all, tw_error *error) {
  ledger *shared = shared_create(sizeof *shared);
  if (!shared) return NO_MEMORY(error);
  const size_t count = MIN(MIN(all->processes, all->tasks), MAX_PROCESSES);
  for (size_t nth = 0; nth < count; nth++) start_worker(given, all, shared, &shared->seats[nth]);
  int ending = 0;
  for (pid_t ended; (ended = wait(&ending)) > 0;) {
    for (seat *own = shared->seats; own < shared->seats + count; own++) {
      if (own->worker == ended && settle(all, own->task, ending) && shared->taken < all->tasks)
        start_worker(given, all, shared, own);
    }
  }
  progress_clear();
  const tw_error failure = shared->failure;
  const bool has_begun = shared->taken > 0;
  shared_destroy(shared, sizeof *shared);
  if (failure.status == TW_OK) return TW_OK;
  if (!has_begun) return FAIL(error, failure.status, "%s", failure.message);
  print_note("warning: a worker could not start: %s", failure.message);
  return TW_OK;
}
