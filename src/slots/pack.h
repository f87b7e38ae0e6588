// The pack slot: a launch that first copies an operand into the workspace, aligned, and in the
// layout and the type of its stage. Its fragments meet templates/pack/contract.cl.
#ifndef TW_SLOTS_PACK_H
#define TW_SLOTS_PACK_H

#include "slots/kernel_parts.h"

// Where f32 is rounded to 8 bits, its copy is a row of spans: see templates/view/spans.cl. A
// work-group's square is then so many spans of one slice.
enum { TW_SPAN_ELEMENTS = 256, TW_SPAN_BYTES = 384, TW_SQUARE_SPANS = 8 };

// Whether a pack would turn the operand into this type. It rounds only as the precision allows.
bool tw_pack_converts(const tw_operand_class *source, tw_dtype stage, tw_dtype sums);

// What the loader finds: the pack's copy, or with no pack the operand itself.
tw_operand_class tw_loaded_class(const tw_operand_class *source, const tw_operand_config *config,
                                 tw_dtype sums);

// Before the tile. Sets each operand's `global`.
tw_status tw_derive_packs(tw_kernel *kernel, tw_error *error);

// A work-group copies a square of this many elements a side.
uint32_t tw_pack_side(const tw_operand *operand);

// The copy of one matrix.
typedef struct tw_packed_shape {
  uint64_t slices, pitch;  // the pitch counts elements
  uint64_t squares;
} tw_packed_shape;

// `outer` is m for Lhs, and n for Rhs.
tw_packed_shape tw_packed_shape_of(const tw_operand *operand, uint32_t outer, uint32_t k);

static inline bool tw_has_pack(const tw_config *config) {
  return config->operands[TW_LHS].pack || config->operands[TW_RHS].pack;
}

#endif
