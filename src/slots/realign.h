// Slices of ggml's blocks may start anywhere between multiples of 16 bytes, which the copy engine
// cannot follow. Lines of 16 bytes then start at the multiple before, and each lane that reads
// skips as much. Its slices are eight apart, so with an even pitch that is the same for all.
#ifndef TW_SLOTS_REALIGN_H
#define TW_SLOTS_REALIGN_H

#include "slots/kernel_parts.h"

enum { TW_GREATEST_SKEW = TW_MAX_ALIGNMENT - 2 };

static inline bool tw_is_ragged(const tw_operand_class *operand) {
  return tw_dtype_info_of(operand->dtype)->ggml && operand->alignment >= 2 &&
         operand->alignment < TW_MAX_ALIGNMENT;
}

// Whether there is cause to, and the config's tile and loader allow it.
bool tw_may_realign(const tw_operand_class operands[2], tw_side side, const tw_config *config);

void tw_derive_realigning(tw_kernel *kernel);

#endif
