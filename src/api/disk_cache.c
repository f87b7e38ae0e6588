#include <stdio.h>
#include <stdlib.h>

#include <tilewright/cache.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/sized_struct.h"
#include "cache/disk.h"
#include "runtime/background.h"
#include "runtime/dispatch.h"
#include "runtime/plan.h"
#include "runtime/shape_range.h"

typedef tw_status visit_function(const char *directory, tw_cache_usage *usage, tw_error *error);

static tw_status visit(visit_function *action, const char *directory,
                       tw_disk_cache_contents *contents, tw_error *error) {
  if (!contents) return TW_FAIL(error, TW_INVALID_ARGUMENT, "the tw_disk_cache_contents is NULL");
  TW_TRY(tw_sized_struct_check_room("tw_disk_cache_contents", contents, sizeof *contents, error));
  char path[TW_PATH_BYTES];
  TW_TRY(tw_cache_locate(directory, path, error));
  (void)snprintf(contents->directory, sizeof contents->directory, "%s", path);
  tw_cache_usage usage = {0};
  const tw_status status = action(path, &usage, error);
  contents->entries = usage.entries;
  contents->bytes = usage.bytes;
  return status;
}

tw_status tw_disk_cache_list(const char *directory, tw_disk_cache_contents *contents,
                             tw_error *error) {
  return visit(tw_cache_info, directory, contents, error);
}

tw_status tw_disk_cache_clear(const char *directory, tw_disk_cache_contents *removed,
                              tw_error *error) {
  return visit(tw_cache_clear, directory, removed, error);
}

tw_status tw_disk_cache_check(const char *directory, tw_error *error) {
  char path[TW_PATH_BYTES];
  TW_TRY(tw_cache_locate(directory, path, error));
  return tw_cache_check_private(path, error);
}

// A context shrugs off an entry that it cannot save, so this looks for itself.
static tw_status keep_entry(const tw_store *store, tw_key key, tw_error *error) {
  tw_text entry;
  tw_status status = TW_OK;
  if (tw_cache_load(store->directory, key, &entry, NULL) == TW_OK && entry.data) {
    tw_cache_touch(store->directory, key);
  } else if (tw_store_load(store, key, &entry)) {
    status =
        tw_cache_store(store->directory, store->limit_bytes, key, entry.data, entry.length, error);
  } else {
    return TW_FAIL(error, TW_IO_FAILED, "the kernel is compiled, but is not saved in %s",
                   store->directory);
  }
  free(entry.data);
  return status;
}

// The kernels whose entries have been seen to, as far as there is room. Any other is looked at
// again.
typedef struct warming {
  tw_context *context;
  size_t count;
  tw_key kept[TW_MAX_PROGRAMS];
} warming;

static tw_status keep_kernel(warming *state, tw_key key, tw_error *error) {
  for (size_t nth = 0; nth < TW_MIN(state->count, TW_MAX_PROGRAMS); nth++) {
    if (tw_key_equal(state->kept[nth], key)) return TW_OK;
  }
  state->kept[state->count++ % TW_MAX_PROGRAMS] = key;
  const tw_driver *driver = &state->context->driver;
  if (!driver->proves_kernels && keep_entry(&driver->store, tw_unproven_key(key), NULL) == TW_OK) {
    return TW_OK;
  }
  return keep_entry(&driver->store, key, error);
}

static tw_status keep_general_kernel(warming *state, const tw_problem *problem, tw_error *error) {
  tw_context *context = state->context;
  tw_call call;
  TW_TRY(tw_call_check(&context->driver, problem, true, &call, error));
  const tw_criteria criteria = tw_criteria_of(context, &call);
  tw_choice *general = NULL;
  TW_TRY(tw_dispatch_general(context, &criteria, &general, error));
  const tw_key key = general->program->source_key;
  tw_choice_release(general);
  return keep_kernel(state, key, error);
}

static tw_status warm(warming *state, const tw_problem *problem, tw_error *error) {
  tw_plan *plan = NULL;
  TW_TRY(tw_plan_create(state->context, problem, &plan, error));
  const tw_key key = tw_plan_source_key(plan);
  tw_plan_destroy(plan);
  TW_TRY(keep_kernel(state, key, error));
  if (!tw_may_use_general(state->context, problem)) return TW_OK;
  return keep_general_kernel(state, problem, error);
}

static tw_status check_context(const tw_context *context, tw_error *error) {
  if (!context) return TW_FAIL(error, TW_INVALID_ARGUMENT, "context is NULL");
  if (*context->driver.store.directory) return TW_OK;
  return TW_FAIL(error, TW_IO_FAILED, "the context has no disk cache");
}

tw_status tw_disk_cache_warm(tw_context *context, const tw_problem *problem, tw_error *error) {
  TW_TRY(check_context(context, error));
  return warm(&(warming){context}, problem, error);
}

tw_status tw_disk_cache_warm_range(tw_context *context, const tw_problem *problem,
                                   const size_t least[3], tw_error *error) {
  TW_TRY(check_context(context, error));
  tw_shape_range range;
  TW_TRY(tw_shape_range_of(problem, least, &range, error));
  warming state = {context};
  for (size_t nth = 0; nth < range.count; nth++) {
    tw_problem member;
    if (tw_shape_range_at(&range, nth, &member)) TW_TRY(warm(&state, &member, error));
  }
  return TW_OK;
}
