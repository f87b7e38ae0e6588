#include "runtime/pool.h"

#include "base/numbers.h"
#include "platform/clock.h"
#include "runtime/opencl.h"

// Beyond this many slices, queues that may be long gone are asked to give theirs up.
enum { UNCONTENDED_SLICES = 16 };
enum { MAX_WASTE = 8 };

// How long a marker may take to pass through an idle queue.
static const double MARKER_SECONDS = 0.005;

void tw_pool_init(tw_pool *pool, cl_context opencl, size_t limit) {
  pool->limit = limit;
  pool->opencl = opencl;
  tw_mutex_init(&pool->lock);
}

static void make_idle(tw_pool_slice *slice) {
  if (slice->done) (void)clReleaseEvent(slice->done);
  if (slice->queue) (void)clReleaseCommandQueue(slice->queue);
  slice->done = NULL;
  slice->queue = NULL;
}

// The driver keeps the memory until the work that uses it is complete.
static void discard(tw_pool *pool, tw_pool_slice *slice) {
  make_idle(slice);
  (void)clReleaseMemObject(slice->buffer);
  pool->bytes -= slice->bytes;
  *slice = (tw_pool_slice){0};
}

void tw_pool_release(tw_pool *pool) {
  for (size_t nth = 0; nth < pool->places; nth++) {
    if (pool->slices[nth].buffer) discard(pool, &pool->slices[nth]);
  }
  tw_mutex_release(&pool->lock);
}

// `queue` is NULL for one that is out of order.
static bool is_free_for(const tw_pool_slice *slice, cl_command_queue queue) {
  if (!slice->buffer || slice->lent) return false;
  return slice->queue ? slice->queue == queue : !slice->done;
}

static tw_pool_slice *smallest_free(tw_pool *pool, cl_command_queue queue, size_t bytes) {
  tw_pool_slice *best = NULL;
  for (tw_pool_slice *slice = pool->slices; slice < pool->slices + pool->places; slice++) {
    if (!is_free_for(slice, queue) || slice->bytes < bytes) continue;
    // A small call that took a huge idle slice would keep other queues from the pool.
    if (!slice->queue && slice->bytes / MAX_WASTE > TW_MAX(bytes, TW_MIN_SLICE_BYTES)) continue;
    if (!best || slice->bytes < best->bytes) best = slice;
  }
  return best;
}

static void reclaim_finished(tw_pool *pool, double deadline) {
  for (tw_pool_slice *slice = pool->slices; slice < pool->slices + pool->places; slice++) {
    bool finished = false;
    if (slice->done && !slice->lent) {
      (void)tw_event_wait_until(slice->done, deadline, &finished, NULL);
    }
    if (finished) make_idle(slice);
  }
}

// Gives an event to each slice that another in-order queue left without one.
static bool place_markers(tw_pool *pool, cl_command_queue queue) {
  bool placed = false;
  for (tw_pool_slice *slice = pool->slices; slice < pool->slices + pool->places; slice++) {
    if (!slice->queue || slice->queue == queue || slice->done || slice->lent) continue;
    if (clEnqueueMarkerWithWaitList(slice->queue, 0, NULL, &slice->done) != CL_SUCCESS) continue;
    (void)clFlush(slice->queue);
    placed = true;
  }
  return placed;
}

// What the pool could give if it discarded the free slices, none of which suits.
static size_t room_for(const tw_pool *pool, cl_command_queue queue) {
  size_t room = pool->limit - pool->bytes;
  for (size_t nth = 0; nth < pool->places; nth++) {
    if (is_free_for(&pool->slices[nth], queue)) room += pool->slices[nth].bytes;
  }
  return room;
}

static void make_room(tw_pool *pool, cl_command_queue queue, size_t bytes) {
  for (size_t nth = 0; nth < pool->places && pool->limit - pool->bytes < bytes; nth++) {
    if (is_free_for(&pool->slices[nth], queue)) discard(pool, &pool->slices[nth]);
  }
}

// Leaves `*added` NULL if there is no room.
static tw_status add_slice(tw_pool *pool, cl_command_queue queue, size_t bytes,
                           tw_pool_slice **added, tw_error *error) {
  const size_t room = room_for(pool, queue);
  if (room < bytes) return TW_OK;
  // A discarded slice lives on until its work ends, so a growing need must not make one at every
  // step: it gets a power of two, or else all the room that there is.
  size_t size = TW_MIN_SLICE_BYTES;
  while (size < bytes) size *= 2;
  size = TW_MIN(size, room);
  make_room(pool, NULL, size);  // idle slices go first
  make_room(pool, queue, size);
  size_t place = 0;
  while (place < TW_MAX_SLICES && pool->slices[place].buffer) place++;
  if (place == TW_MAX_SLICES) return TW_OK;
  cl_int code = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(pool->opencl, CL_MEM_READ_WRITE, size, NULL, &code);
  if (code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_INVALID_BUFFER_SIZE) return TW_OK;
  TW_TRY(tw_opencl_status(error, code, "clCreateBuffer"));
  if (place == pool->places) pool->places++;
  pool->bytes += size;
  pool->slices[place] = (tw_pool_slice){.buffer = buffer, .bytes = size};
  *added = &pool->slices[place];
  return TW_OK;
}

static tw_status find_slice(tw_pool *pool, cl_command_queue queue, size_t bytes,
                            tw_pool_slice **slice, tw_error *error) {
  *slice = smallest_free(pool, queue, bytes);
  if (*slice) return TW_OK;
  if (pool->places >= UNCONTENDED_SLICES) {
    pool->contended = true;
    place_markers(pool, queue);
  }
  for (bool marked = false;; marked = true) {
    reclaim_finished(pool, marked ? tw_now() + MARKER_SECONDS : 0);
    *slice = smallest_free(pool, queue, bytes);
    if (!*slice) TW_TRY(add_slice(pool, queue, bytes, slice, error));
    if (*slice) return TW_OK;
    // From now on every use leaves an event, so there is no second wait for markers.
    pool->contended = true;
    if (!place_markers(pool, queue)) return TW_OK;
  }
}

tw_status tw_pool_borrow(tw_pool *pool, const tw_submission *submission, size_t bytes,
                         tw_pool_slice **slice, tw_error *error) {
  *slice = NULL;
  if (bytes > pool->limit) return TW_OK;
  cl_command_queue queue = submission->in_order ? submission->queue : NULL;
  tw_mutex_lock(&pool->lock);
  const tw_status status = find_slice(pool, queue, bytes, slice, error);
  tw_pool_slice *found = *slice;
  if (found) {
    if (queue && !found->queue) (void)clRetainCommandQueue(queue);
    if (found->done) (void)clReleaseEvent(found->done);
    found->queue = queue;
    found->done = NULL;
    found->lent = true;
    found->needs_event = !queue || pool->contended;
  }
  tw_mutex_unlock(&pool->lock);
  return status;
}

void tw_pool_return(tw_pool *pool, tw_pool_slice *slice, cl_event done) {
  if (done) (void)clRetainEvent(done);
  tw_mutex_lock(&pool->lock);
  slice->done = done;
  slice->lent = false;
  tw_mutex_unlock(&pool->lock);
}
