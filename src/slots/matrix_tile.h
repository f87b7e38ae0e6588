// What the tiles share that are a vendor's matrix instruction.
#ifndef TW_SLOTS_MATRIX_TILE_H
#define TW_SLOTS_MATRIX_TILE_H

#include "slots/tile.h"

// What every instruction asks of the types, and what it makes of f32 and fp8.
tw_status tw_matrix_derive_types(tw_kernel *kernel, const tw_instruction *instruction,
                                 tw_error *error);
// The types as PTX spells them.
void tw_matrix_define_ptx(tw_outline *outline);

// All the functions of an instruction that one plane runs, which is then only data.
void tw_matrix_complete_plane(tw_draft *draft);
void tw_matrix_complete_tile(tw_draft *draft);
uint32_t tw_matrix_direct_start(const tw_config *config, tw_side side, bool along_k);
tw_status tw_matrix_derive(tw_kernel *kernel, tw_error *error);
void tw_matrix_compose(tw_outline *outline);

#define TW_PLANE_INSTRUCTION                                                            \
  .partition_planes = 1, .works_in_steps = true, .can_set_runs = true,                  \
  .complete_plane = tw_matrix_complete_plane, .complete_tile = tw_matrix_complete_tile, \
  .direct_start = tw_matrix_direct_start, .derive = tw_matrix_derive

#define TW_MATRIX_TRIAL(tile) \
  "tile=" tile ",emulate=off,writer=direct,loader=sync-partial-cyclic," TW_TRIAL_BLOCK

// For seeds that are sized to fit the registers and local memory, and have never been timed.
#define UNTIMED .needs = TW_HAS_MATRIX, RING(2, 64)

#endif
