#include "fit/workers.h"

#include <errno.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "common/fail.h"
#include "common/messages.h"
#include "common/numbers.h"
#include "platform/children.h"
#include "platform/clock.h"
#include "platform/system.h"

enum { GRACE_SECONDS = 4, EXIT_NO_DEVICE = 3, MAX_PROCESSES = 256 };

typedef struct seat {
  int worker;
  size_t task;  // SIZE_MAX before the first
} seat;

typedef struct ledger {
  seat seats[MAX_PROCESSES];
  atomic_size_t taken;
  atomic_flag has_failure;
  tw_error failure;
} ledger;

typedef struct assignment {
  const options *given;
  const work *all;
  ledger *shared;
  seat *own;
} assignment;

// The process ends soon after this, which is quicker than closing the session.
static int serve(void *user) {
  const assignment *told = user;
  const work *all = told->all;
  ledger *shared = told->shared;
  // NVIDIA's driver runs out of channels for many contexts with their usual eight each.
  if (all->processes > 1) tw_environment_suggest("CUDA_DEVICE_MAX_CONNECTIONS", "1");
  options quiet = *told->given;
  quiet.verbose = false;
  static session on;
  tw_error error;
  if (session_open(&quiet, &on, &error) != TW_OK) {
    if (!atomic_flag_test_and_set(&shared->has_failure)) shared->failure = error;
    return EXIT_NO_DEVICE;
  }
  while (tw_now() < all->deadline && (told->own->task = shared->taken++) < all->tasks) {
    if (!all->run(&on, told->own->task, all->user)) return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}

static void start_worker(const options *given, const work *all, ledger *shared, seat *own) {
  own->task = SIZE_MAX;
  own->worker = tw_child_start(serve, &(assignment){given, all, shared, own},
                               fmax(all->deadline - tw_now(), 0) + GRACE_SECONDS);
  if (own->worker < 0 && !atomic_flag_test_and_set(&shared->has_failure)) {
    describe_failure(&shared->failure, TW_IO_FAILED, "cannot start a worker: %s", strerror(errno));
  }
}

// Whether to replace the worker. One that dies before its first task would be started for ever.
static bool settle(const work *all, size_t task, tw_ending ending) {
  const bool had_task = task < all->tasks;
  if (!ending.death) return TW_CHILDREN_ARE_PROCESSES && had_task && ending.status == EXIT_FAILURE;
  char cause[128];
  snprintf(cause, sizeof cause, "a worker died: %s", ending.death);
  if (had_task && all->blame) {
    all->blame(task, cause, all->user);
  } else {
    print_note("%s", cause);
  }
  return had_task;
}

tw_status workers_run(const options *given, const work *all, tw_error *error) {
  ledger *shared = tw_shared_create(sizeof *shared);
  if (!shared) return NO_MEMORY(error);
  const size_t count = MIN(MIN(tw_children_at_once(all->processes), all->tasks), MAX_PROCESSES);
  for (size_t nth = 0; nth < count; nth++) start_worker(given, all, shared, &shared->seats[nth]);
  for (tw_ending ending; tw_child_wait(&ending);) {
    for (seat *own = shared->seats; own < shared->seats + count; own++) {
      if (own->worker == ending.child && settle(all, own->task, ending) &&
          shared->taken < all->tasks)
        start_worker(given, all, shared, own);
    }
  }
  progress_clear();
  const tw_error failure = shared->failure;
  const bool has_begun = shared->taken > 0;
  tw_shared_destroy(shared, sizeof *shared);
  if (failure.status == TW_OK) return TW_OK;
  if (!has_begun) return FAIL(error, failure.status, "%s", failure.message);
  print_note("warning: a worker could not start: %s", failure.message);
  return TW_OK;
}
