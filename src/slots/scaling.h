// The scaling slot: where scales and zero points meet the products. No key names it: it follows
// from the tile and the stage's type. Its fragments meet templates/scaling/contract.cl.
#ifndef TW_SLOTS_SCALING_H
#define TW_SLOTS_SCALING_H

#include "slots/kernel_parts.h"

// Whether a matrix tile that multiplies `stage` would leave the operand's scales to the sums.
bool tw_leaves_scales_to_sums(const tw_operand_class *operand, tw_dtype stage);

// Whether it would leave the zero points to them as well.
bool tw_leaves_zero_points_to_sums(const tw_operand_class *operand, tw_dtype stage);

// How many elements along k share a scale and a zero point; 0 for all.
uint32_t tw_scale_depth(const tw_operand_class *operand, tw_side side);

// Whether that tile would then stop at groups of k, for the sums to take them.
bool tw_scales_sums_in_groups(const tw_operand_class *operand, tw_side side, tw_dtype stage);

// After the tile, and before the operands.
tw_status tw_derive_scaling(tw_kernel *kernel, tw_error *error);

#endif
