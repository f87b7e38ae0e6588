// Whether a config can exist, and what it then is.
#ifndef TW_SLOTS_KERNEL_H
#define TW_SLOTS_KERNEL_H

#include "slots/config.h"
#include "slots/kernel_parts.h"

// TW_INVALID_CONFIG if no device could run the config, TW_UNSUPPORTED if this one cannot.
tw_status tw_kernel_derive(const tw_signature *signature, const tw_config *config,
                           const tw_profile *profile, tw_kernel *kernel, tw_error *error);

// Whether the kernel can serve a call of this signature: the same in all but alignment, and
// aligned at least as well as the kernel assumes.
tw_status tw_kernel_accepts(const tw_kernel *kernel, const tw_signature *signature,
                            tw_error *error);

// What a work-group's own array may take. Of the large local memory, aligning it takes a little.
static inline uint32_t tw_local_room(const tw_profile *profile) {
  enum { ALIGNMENT = 1024 };
  const bool is_large = profile->features & TW_FEATURE_LARGE_LOCAL &&
                        profile->large_local_bytes > profile->local_bytes + ALIGNMENT;
  return is_large ? profile->large_local_bytes - ALIGNMENT : profile->local_bytes;
}

// An estimate of the 32-bit registers that a multiplying unit needs.
uint32_t tw_kernel_registers(const tw_kernel *kernel);

// The same with what its loads need besides, such as their addresses.
uint32_t tw_working_registers(const tw_kernel *kernel);

// Whether that estimate is sure enough to judge by, and the compiler would heed a cap.
bool tw_can_cap_registers(const tw_kernel *kernel);

// The registers to which a unit is held, so that `occupancy` work-groups fit. 0 for no cap: where
// none is needed, and where the sums would spill.
uint32_t tw_register_cap(const tw_kernel *kernel);

#endif
