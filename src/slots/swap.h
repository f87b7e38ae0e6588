// Swaps the operands: C' = B' A'. A transposed matrix is the same memory in the other layout.
#ifndef TW_SLOTS_SWAP_H
#define TW_SLOTS_SWAP_H

#include "problem/workload.h"
#include "slots/config_fields.h"

// Each is its own inverse.
tw_signature tw_swap_signature(const tw_signature *signature);
tw_pins tw_swap_pins(const tw_pins *pins);
tw_config tw_swap_config(const tw_config *config);

#endif
