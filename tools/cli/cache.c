#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/numbers.h"
#include "cache/disk.h"
#include "commands.h"
#include "device.h"
#include "messages.h"

// Workers are processes, since a driver may compile only one program at a time in each.
// They share this, and each takes the next plan that nobody has taken.
typedef struct tally {
  atomic_size_t taken;
  atomic_size_t planned;
  atomic_flag has_reported_device;
} tally;

static bool action_is(const options *given, const char *action) {
  return given->argument_count && strcmp(given->arguments[0], action) == 0;
}

tw_status cache_check(const options *given, tw_error *error) {
  if (action_is(given, "warm")) return check_shape_or_suite(given, error);
  if (!action_is(given, "info") && !action_is(given, "clear")) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "say what to do: info, clear or warm");
  }
  if (!given->suite && !given->spec.m && !given->device) return TW_OK;
  return TW_FAIL(error, TW_INVALID_ARGUMENT, "%s covers the whole cache, not a problem or a device",
                 given->arguments[0]);
}

static void plan_one(const session *on, const problem_spec *row, size_t variant, size_t total,
                     tally *shared) {
  char label[SPEC_TEXT_CAPACITY];
  spec_format(row, label);
  progress_show((double)shared->planned / (double)total, label);
  const tw_problem problem = spec_problem(row, variant);
  tw_plan *plan = NULL;
  tw_error error;
  if (tw_plan_create(on->context, &problem, &plan, &error) == TW_OK) {
    shared->planned++;
    tw_plan_destroy(plan);
  } else {
    print_note("%s%s%s: %s", label, problem.config ? " config=" : "",
               problem.config ? problem.config : "", error.message);
  }
}

static void work(const options *given, const suite *problems, size_t total, tally *shared) {
  session on;
  tw_error error;
  if (session_open(given, &on, &error) != TW_OK) {
    if (!atomic_flag_test_and_set(&shared->has_reported_device)) print_note("%s", error.message);
    return;
  }
  size_t mine = shared->taken++, place = 0;
  for (const problem_spec *row = problems->rows; row < problems->rows + problems->count; row++) {
    for (size_t variant = 0; variant < spec_variant_count(row); variant++) {
      if (place++ != mine) continue;
      plan_one(&on, row, variant, total, shared);
      mine = shared->taken++;
    }
  }
  session_close(&on);
}

static tw_status warm_rows(const options *given, const suite *problems, tw_error *error) {
  size_t total = 0;
  for (size_t nth = 0; nth < problems->count; nth++) {
    total += spec_variant_count(&problems->rows[nth]);
  }
  tally *shared =
      mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return TW_NO_MEMORY(error);
  const size_t jobs = given->jobs ? given->jobs : (size_t)sysconf(_SC_NPROCESSORS_ONLN);
  for (size_t nth = 0; nth < TW_MIN(jobs, total); nth++) {
    const pid_t worker = fork();
    if (worker < 0) print_note("cannot start a worker: %s", strerror(errno));
    if (worker != 0) continue;
    work(given, problems, total, shared);
    _exit(EXIT_SUCCESS);
  }
  for (int ending; wait(&ending) > 0;) {
    if (WIFSIGNALED(ending)) print_note("a worker died: %s", strsignal(WTERMSIG(ending)));
  }
  progress_clear();
  const size_t failed = total - shared->planned;
  munmap(shared, sizeof *shared);
  if (!failed) return TW_OK;
  return TW_FAIL(error, TW_COMPILE_FAILED, "%zu of %zu problems got no kernel", failed, total);
}

// The library shrugs off a cache that it cannot use, but here that is the whole job.
static tw_status warm(const options *given, const char *directory, tw_error *error) {
  TW_TRY(tw_cache_check_private(directory, error));
  suite problems;
  TW_TRY(load_problems(given, &problems, error));
  const tw_status status = warm_rows(given, &problems, error);
  suite_release(&problems);
  if (status != TW_OK || access(directory, W_OK) == 0) return status;
  return TW_FAIL(error, TW_IO_FAILED, "cannot write to %s: %s", directory, strerror(errno));
}

tw_status cache_main(const options *given, tw_error *error) {
  char directory[PATH_MAX];
  TW_TRY(tw_cache_locate(given->cache_dir, directory, error));
  if (action_is(given, "warm")) TW_TRY(warm(given, directory, error));
  const bool clear = action_is(given, "clear");
  tw_cache_usage usage;
  TW_TRY((clear ? tw_cache_clear : tw_cache_info)(directory, &usage, error));
  printf("%s: %s%zu %s, %.1f MiB\n", directory, clear ? "removed " : "", usage.entries,
         usage.entries == 1 ? "entry" : "entries", (double)usage.bytes / (1 << 20));
  if (tw_cache_check_private(directory, error) != TW_OK) print_note("warning: %s", error->message);
  return TW_OK;
}
