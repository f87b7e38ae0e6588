// One program on one device: from the disk cache if it is there, else from the compiler.
#ifndef TW_RUNTIME_BUILD_H
#define TW_RUNTIME_BUILD_H

#include "generate/source.h"
#include "runtime/driver.h"
#include "runtime/executable.h"

// The name of the source's binary in the disk cache, once it is proven.
tw_key tw_source_key(const tw_driver *driver, const tw_source *source);
tw_key tw_unproven_key(tw_key source_key);  // its name if the driver proves no kernels

// A driver refuses a kernel with TW_COMPILE_FAILED, or TW_UNSUPPORTED if it cannot launch it.
// TW_WRONG_RESULT means that it compiled the kernel wrongly.
// Adds the disk hit, or the miss and its seconds, to `stats` unless that is NULL.
tw_status tw_executable_build(const tw_driver *driver, const tw_kernel *kernel,
                              const tw_source *source, tw_executable *executable,
                              tw_cache_stats *stats, tw_error *error);

// Whether the fault is this kernel's, so that it would recur, and another kernel might work.
static inline bool tw_is_refusal(tw_status status) {
  return status == TW_COMPILE_FAILED || status == TW_UNSUPPORTED || status == TW_WRONG_RESULT;
}

#endif
