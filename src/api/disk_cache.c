#include <stdio.h>
#include <stdlib.h>

#include <tilewright/cache.h>

#include "base/error.h"
#include "base/sized_struct.h"
#include "cache/disk.h"
#include "runtime/context.h"
#include "runtime/plan.h"

typedef tw_status visit_function(const char *directory, tw_cache_usage *usage, tw_error *error);

static tw_status visit(visit_function *action, const char *directory,
                       tw_disk_cache_contents *contents, tw_error *error) {
  if (!contents) return TW_FAIL(error, TW_INVALID_ARGUMENT, "the tw_disk_cache_contents is NULL");
  TW_TRY(tw_sized_struct_check_room("tw_disk_cache_contents", contents, sizeof *contents, error));
  char path[PATH_MAX];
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
  char path[PATH_MAX];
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

tw_status tw_disk_cache_warm(tw_context *context, const tw_problem *problem, tw_error *error) {
  if (!context) return TW_FAIL(error, TW_INVALID_ARGUMENT, "context is NULL");
  if (!*context->driver.store.directory) {
    return TW_FAIL(error, TW_IO_FAILED, "the context has no disk cache");
  }
  tw_plan *plan = NULL;
  TW_TRY(tw_plan_create(context, problem, &plan, error));
  tw_source source;
  const tw_status status =
      tw_source_generate(tw_plan_kernel(plan), problem->epilogue_source, &source, error);
  tw_plan_destroy(plan);
  TW_TRY(status);
  const tw_key key = tw_source_key(&context->driver, &source);
  free(source.text);
  const tw_store *store = &context->driver.store;
  if (!context->driver.proves_kernels && keep_entry(store, tw_unproven_key(key), NULL) == TW_OK) {
    return TW_OK;
  }
  return keep_entry(store, key, error);
}
