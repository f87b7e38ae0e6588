// Completes the pipeline, and for each operand the pack, the loader, the tiling and the stage's
// type.
#ifndef TW_SELECT_COMPLETE_LOADING_H
#define TW_SELECT_COMPLETE_LOADING_H

#include "slots/tile.h"

void tw_complete_packs(tw_draft *draft);
void tw_complete_loading(tw_draft *draft);

// The type that a matrix tile would multiply; TW_DTYPE_DEFAULT if none may.
tw_dtype tw_matrix_dtype(const tw_signature *signature, const tw_tile *tile,
                         const tw_profile *profile);

// Whether its elements reach a stage of this type as they are, but perhaps for a pack's widening.
// `dtype` is a matrix tile's, or TW_DTYPE_DEFAULT for another.
bool tw_can_be_copied(const tw_operand_class *operand, tw_dtype dtype);

// How many of the seed's stages one block of Lhs serves, if it is too long for one; else 0.
uint32_t tw_stages_to_a_block(const tw_draft *draft);

// How many stages take the place of each of the seed's, since a box of bytes is only so long.
uint32_t tw_stages_for_each(const tw_draft *draft);

// The bytes in a slice of a stage that keeps its blocks, at the seeds' depth of 256 elements.
static inline uint32_t tw_seed_packed_bytes(tw_dtype dtype) {
  const tw_dtype_info *type = tw_dtype_info_of(dtype);
  return 256 / type->block_elements * type->block_bytes;
}

#endif
