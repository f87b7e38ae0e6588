// A config that is known to be valid for a signature and a profile, with all that follows from it.
#ifndef TW_MODEL_KERNEL_H
#define TW_MODEL_KERNEL_H

#include "model/config.h"
#include "model/profile.h"
#include "model/workload.h"

// Plain data with no pointers: it may be copied.
typedef struct tw_kernel {
  tw_config config;  // in the caller's terms
  uint32_t features;
  uint32_t local_bytes;
} tw_kernel;

// TW_INVALID_CONFIG if no device could run the config, TW_UNSUPPORTED if this one cannot.
tw_status tw_kernel_derive(const tw_signature *signature, const tw_config *config,
                           const tw_profile *profile, tw_kernel *kernel, tw_error *error);

// Whether the kernel can serve a call of this signature: the same in all but alignment, and
// aligned at least as well as the kernel assumes.
tw_status tw_kernel_accepts(const tw_kernel *kernel, const tw_signature *signature,
                            tw_error *error);

#endif
