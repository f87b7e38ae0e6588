// The matrix instructions that a plane runs together.
#include "base/numbers.h"
#include "slots/slots.h"

#define HALVES (1U << TW_F16 | 1U << TW_BF16)
#define BYTES (1U << TW_I8 | 1U << TW_E4M3 | 1U << TW_E5M2)
#define WIDE (1U << TW_F32 | 1U << TW_F64)

// clang-format off
static const tw_instruction INSTRUCTIONS[] = {
  // tile        feature                name          plane  m   n   k  run  words  copies
  {TW_TILE_MMA,  TW_FEATURE_MMA,        "mma",        32,   16, 16, 32, 2, { 4,  4}, 1, HALVES | BYTES | WIDE},
  {TW_TILE_MFMA, TW_FEATURE_MFMA,       "mfma",       64,   16, 16, 32, 1, { 8,  8}, 1, HALVES},
  {TW_TILE_WMMA, TW_FEATURE_WMMA_RDNA3, "wmma_rdna3", 32,   16, 16, 32, 1, {16, 16}, 2, HALVES},
  {TW_TILE_WMMA, TW_FEATURE_WMMA_RDNA4, "wmma_rdna4", 32,   16, 16, 32, 1, {16, 16}, 1, HALVES},
  {TW_TILE_DPAS, TW_FEATURE_DPAS,       "dpas",       16,    8, 16, 32, 1, { 2, 16}, 1, HALVES | 1U << TW_I8},
  {TW_TILE_DPAS, TW_FEATURE_DPAS,       "dpas",        8,    8,  8, 32, 1, { 4, 16}, 1, HALVES | 1U << TW_I8},
};
// clang-format on

const tw_instruction *tw_instruction_at(uint32_t nth) {
  return nth < TW_COUNT(INSTRUCTIONS) ? &INSTRUCTIONS[nth] : NULL;
}

const tw_instruction *tw_instruction_for(uint32_t tile, uint32_t plane_dim, uint32_t features) {
  if (tile == TW_TILE_WMMA_RDNA4) {
    tile = TW_TILE_WMMA;
    features = TW_FEATURE_WMMA_RDNA4;
  }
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
