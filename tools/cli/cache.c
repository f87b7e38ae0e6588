#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tilewright/cache.h>

#include "commands.h"
#include "common/fail.h"
#include "common/messages.h"
#include "common/numbers.h"
#include "opencl/session.h"
#include "options/choices.h"
#include "options/wording.h"
#include "platform/children.h"
#include "platform/system.h"

// Workers are processes, since a driver may compile only one program at a time in each.
// They share this, and each takes the next problem that nobody has taken.
typedef struct tally {
  atomic_size_t taken;
  atomic_size_t saved;
  atomic_flag has_reported_device;
} tally;

static bool action_is(const options *given, const char *action) {
  return given->argument_count && strcmp(given->arguments[0], action) == 0;
}

tw_status cache_check(const options *given, tw_error *error) {
  if (action_is(given, "warm")) return check_shape_suite_or_random(given, error);
  if (!action_is(given, "info") && !action_is(given, "clear")) {
    return REFUSE("say what to do: info, clear or warm");
  }
  const bool has_draw = given->random || given->seed.is_given;
  if (!given->suite && !given->spec.m && !has_draw && !given->device) return TW_OK;
  return REFUSE("%s covers the whole cache, not a problem or a device", given->arguments[0]);
}

static void warm_one(const session *on, const problem_spec *row, size_t variant, size_t total,
                     tally *shared) {
  char label[SPEC_TEXT_CAPACITY];
  spec_format(row, label);
  progress_show((double)shared->saved / (double)total, label);
  const tw_problem problem = spec_problem(row, variant);
  tw_error error;
  size_t least[] = {row->m, row->n, row->k};
  for (size_t axis = 0; axis < COUNT(least); axis++) {
    if (row->least[axis]) least[axis] = row->least[axis];
  }
  const tw_status status = tw_disk_cache_warm_range(on->context, &problem, least, &error);
  if (in_option_words(status, row, &error) == TW_OK) {
    shared->saved++;
  } else {
    print_note("%s%s%s: %s", label, problem.config ? " config=" : "",
               problem.config ? problem.config : "", error.message);
  }
}

typedef struct warming {
  const options *given;
  const suite *problems;
  size_t total;
  tally *shared;
} warming;

static int work(void *user) {
  const warming *all = user;
  const suite *problems = all->problems;
  tally *shared = all->shared;
  // With the shipped cache at hand, the verdicts on vendor paths would stay there.
  options own = *all->given;
  own.no_shipped_cache = true;
  session on;
  tw_error error;
  if (session_open(&own, &on, &error) != TW_OK) {
    if (!atomic_flag_test_and_set(&shared->has_reported_device)) print_note("%s", error.message);
    return EXIT_FAILURE;
  }
  size_t mine = shared->taken++, place = 0;
  for (const problem_spec *row = problems->rows; row < problems->rows + problems->count; row++) {
    for (size_t variant = 0; variant < spec_variant_count(row); variant++) {
      if (place++ != mine) continue;
      warm_one(&on, row, variant, all->total, shared);
      mine = shared->taken++;
    }
  }
  session_close(&on);
  return EXIT_SUCCESS;
}

static tw_status warm_rows(const options *given, const suite *problems, tw_error *error) {
  size_t total = 0;
  for (size_t nth = 0; nth < problems->count; nth++) {
    total += spec_variant_count(&problems->rows[nth]);
  }
  tally *shared = tw_shared_create(sizeof *shared);
  if (!shared) return NO_MEMORY(error);
  const size_t jobs = tw_children_at_once(given->jobs ? given->jobs : tw_core_count());
  warming all = {given, problems, total, shared};
  for (size_t nth = 0; nth < MIN(jobs, total); nth++) {
    if (tw_child_start(work, &all, INFINITY) < 0)
      print_note("cannot start a worker: %s", strerror(errno));
  }
  for (tw_ending ending; tw_child_wait(&ending);) {
    if (ending.death) print_note("a worker died: %s", ending.death);
  }
  progress_clear();
  const size_t failed = total - shared->saved;
  tw_shared_destroy(shared, sizeof *shared);
  if (!failed) return TW_OK;
  return FAIL(error, TW_IO_FAILED, "%zu of %zu problems have no kernel in the cache", failed,
              total);
}

typedef struct survey {
  const options *given;
  device_kind kind;
  tw_status status;
  tw_error error;
} survey;

static tw_status look_at_device(const options *given, survey *found) {
  cl_device_id device = NULL;
  tw_profile *profile = NULL;
  TRY(find_device(given->device, &device, &found->error));
  TRY(tw_profile_probe(device, &profile, &found->error));
  found->kind = kind_of_device(profile);
  tw_profile_destroy(profile);
  return TW_OK;
}

static int make_survey(void *user) {
  survey *found = user;
  found->status = look_at_device(found->given, found);
  return EXIT_SUCCESS;
}

// A child asks the device, since a driver that is open does not survive the workers' forks.
static tw_status draw_for_device(const options *given, suite *problems, tw_error *error) {
  survey *shared = tw_shared_create(sizeof *shared);
  if (!shared) return NO_MEMORY(error);
  shared->status = FAIL(&shared->error, TW_IO_FAILED, "no worker could look at the device");
  shared->given = given;
  if (tw_child_start(make_survey, shared, INFINITY) > 0) tw_child_wait(&(tw_ending){0});
  const survey found = *shared;
  tw_shared_destroy(shared, sizeof *shared);
  if (found.status == TW_OK) return draw_problems(given, found.kind, problems, error);
  return FAIL(error, found.status, "%s", found.error.message);
}

static tw_status warm(const options *given, tw_error *error) {
  TRY(tw_disk_cache_check(given->cache_dir, error));
  suite problems = {0};
  TRY((given->random ? draw_for_device : load_problems)(given, &problems, error));
  const tw_status status = warm_rows(given, &problems, error);
  suite_release(&problems);
  return status;
}

tw_status cache_main(const options *given, tw_error *error) {
  if (action_is(given, "warm")) TRY(warm(given, error));
  const bool clear = action_is(given, "clear");
  tw_disk_cache_contents found = {.struct_size = sizeof found};
  TRY((clear ? tw_disk_cache_clear : tw_disk_cache_list)(given->cache_dir, &found, error));
  PRINT_LINE("%s: %s%" PRIu64 " %s, %.1f MiB", found.directory, clear ? "removed " : "",
             found.entries, found.entries == 1 ? "entry" : "entries",
             (double)found.bytes / (1 << 20));
  if (tw_disk_cache_check(given->cache_dir, error) != TW_OK)
    print_note("warning: %s", error->message);
  return TW_OK;
}
