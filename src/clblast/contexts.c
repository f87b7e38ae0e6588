#include "clblast/contexts.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "clblast/report.h"
#include "platform/threads.h"

// A context keeps the caller's OpenCL context alive, and nothing tells the layer when the caller is
// done with it. So only the most recently used are kept.
enum { KEPT_CONTEXTS = 16 };

typedef struct shared_context {
  cl_context opencl;
  cl_device_id device;
  tw_context *context;
  atomic_uint references;
} shared_context;

static tw_mutex kept_lock = TW_MUTEX_INITIALIZER;
static shared_context *kept[KEPT_CONTEXTS];  // most recently used first

static tw_status create(cl_context opencl, cl_device_id device, shared_context **created,
                        tw_error *error) {
  shared_context *shared = malloc(sizeof *shared);
  if (!shared) return TW_NO_MEMORY(error);
  *shared = (shared_context){.opencl = opencl, .device = device, .references = 1};
  const tw_context_options options = {.struct_size = sizeof options,
                                      .log = tw_clblast_log_function()};
  const tw_status status = tw_context_create(opencl, device, &options, &shared->context, error);
  if (status != TW_OK) {
    free(shared);
    return status;
  }
  *created = shared;
  return TW_OK;
}

static void release(shared_context *shared) {
  if (!shared || atomic_fetch_sub(&shared->references, 1) > 1) return;
  tw_context_destroy(shared->context);
  free(shared);
}

static bool serves(const shared_context *shared, cl_context opencl, cl_device_id device) {
  return shared && shared->opencl == opencl && shared->device == device;
}

static tw_status acquire(cl_context opencl, cl_device_id device, shared_context **shared,
                         tw_error *error) {
  tw_mutex_lock(&kept_lock);
  size_t place = 0;
  while (place < KEPT_CONTEXTS - 1 && !serves(kept[place], opencl, device)) place++;
  const bool is_kept = serves(kept[place], opencl, device);
  *shared = kept[place];
  const tw_status status = is_kept ? TW_OK : create(opencl, device, shared, error);
  shared_context *evicted = NULL;
  if (status == TW_OK) {
    if (!is_kept) evicted = kept[place];
    memmove(kept + 1, kept, place * sizeof(shared_context *));
    kept[0] = *shared;
    atomic_fetch_add(&(*shared)->references, 1);
  }
  tw_mutex_unlock(&kept_lock);
  release(evicted);
  return status;
}

tw_status tw_clblast_matmul(const tw_clblast_queue *queue, const tw_problem *problem,
                            cl_uint wait_count, const cl_event *wait_list, cl_event *event,
                            tw_error *error) {
  shared_context *shared;
  TW_TRY(acquire(queue->opencl, queue->device, &shared, error));
  const tw_status status =
      tw_matmul(shared->context, queue->handle, problem, wait_count, wait_list, event, error);
  release(shared);
  return status;
}

void tw_clblast_forget_contexts(void) {
  shared_context *forgotten[KEPT_CONTEXTS];
  tw_mutex_lock(&kept_lock);
  memcpy(forgotten, kept, sizeof kept);
  memset(kept, 0, sizeof kept);
  tw_mutex_unlock(&kept_lock);
  for (size_t place = 0; place < KEPT_CONTEXTS; place++) release(forgotten[place]);
}
