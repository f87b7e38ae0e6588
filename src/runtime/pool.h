// Scratch for calls that bring no workspace: up to a limit, in slices that are each a
// buffer. A slice is used again only once its work is complete, or by the same in-order queue.
#ifndef TW_RUNTIME_POOL_H
#define TW_RUNTIME_POOL_H

#include "platform/threads.h"
#include "runtime/executable.h"

enum { TW_MIN_SLICE_BYTES = 64 << 10, TW_MAX_SLICES = 512 };

// With neither a queue nor an event it is idle.
typedef struct tw_pool_slice {
  cl_mem buffer;  // NULL: a vacant place
  size_t bytes;
  bool lent;               // to a call that is enqueuing now
  bool needs_event;        // from that call
  cl_command_queue queue;  // the in-order queue that used it last; retained
  cl_event done;           // completes after its last use
} tw_pool_slice;

typedef struct tw_pool {
  cl_context opencl;
  tw_mutex lock;
  size_t bytes, limit;
  size_t places;  // no slice lies past this many
  // An event costs host time, so in-order queues leave none until they compete for the pool.
  bool contended;
  tw_pool_slice slices[TW_MAX_SLICES];
} tw_pool;

void tw_pool_init(tw_pool *pool, cl_context opencl, size_t limit);
void tw_pool_release(tw_pool *pool);

// `*slice` is NULL if none is free.
tw_status tw_pool_borrow(tw_pool *pool, const tw_submission *submission, size_t bytes,
                         tw_pool_slice **slice, tw_error *error);

// `done` is the event of the last kernel enqueued with the slice, if there is one. It is retained.
void tw_pool_return(tw_pool *pool, tw_pool_slice *slice, cl_event done);

#endif
