// The matrix instructions that a plane runs together.
#include "base/numbers.h"
#include "model/slots.h"

#define HALVES (1U << TW_F16 | 1U << TW_BF16)
#define BYTES (1U << TW_I8 | 1U << TW_E4M3 | 1U << TW_E5M2)

static const tw_instruction INSTRUCTIONS[] = {
    {TW_TILE_MMA, TW_FEATURE_MMA, "mma", 32, 16, 16, 32, 2, {4, 4},
     HALVES | BYTES | 1U << TW_F32 | 1U << TW_F64},
};

const tw_instruction *tw_instruction_at(uint32_t nth) {
  return nth < TW_COUNT(INSTRUCTIONS) ? &INSTRUCTIONS[nth] : NULL;
}

const tw_instruction *tw_instruction_for(uint32_t tile, uint32_t plane_dim, uint32_t features) {
  const tw_instruction *found = NULL;
  for (size_t nth = 0; nth < TW_COUNT(INSTRUCTIONS); nth++) {
    const tw_instruction *row = &INSTRUCTIONS[nth];
    if (row->tile != tile || (plane_dim && row->plane_dim != plane_dim)) continue;
    if (features & row->feature) return row;
    if (!found) found = row;
  }
  return found;
}

uint32_t tw_instruction_depth(const tw_instruction *instruction, tw_dtype dtype) {
  return instruction->k_bytes / TW_MIN(tw_element_bytes(dtype), 4);
}

uint32_t tw_instruction_features(const tw_instruction *instruction, tw_dtype dtype) {
  return instruction->feature | (dtype == TW_E4M3 || dtype == TW_E5M2 ? TW_FEATURE_MMA_FP8 : 0);
}
