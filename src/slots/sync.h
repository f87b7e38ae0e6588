// The synchronisation slot: how a buffer passes from those that load it to those that multiply it,
// and back. No key names it: it follows from the pipeline, the transfers and the device.
#ifndef TW_SLOTS_SYNC_H
#define TW_SLOTS_SYNC_H

#include "slots/kernel_parts.h"

typedef struct tw_sync {
  const char *name;
  const char *fragment;
} tw_sync;

tw_status tw_derive_sync(tw_kernel *kernel, tw_error *error);

#endif
