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

// An estimate of the 32-bit registers that a multiplying unit needs.
uint32_t tw_kernel_registers(const tw_kernel *kernel);

#endif
