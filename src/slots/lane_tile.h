// What the tiles share that are plain code, in which each lane multiplies by itself.
#ifndef TW_SLOTS_LANE_TILE_H
#define TW_SLOTS_LANE_TILE_H

#include "slots/tile.h"

static inline bool tw_is_vector_width(uint32_t width) {
  return tw_is_power_of_two(width) && width <= 16;
}

static inline uint32_t tw_widest_vector_in(uint32_t count) { return tw_lowest_bit(count | 16); }

void tw_lane_complete_plane(tw_draft *draft);

// A lane's share of one extent of the tile shrinks until the tile divides a pinned stage.
uint32_t tw_fit_tile(uint32_t lanes, uint32_t share, bool is_pinned, uint32_t stage,
                     uint32_t partitions);

// Chooses tile_m and tile_n, for lanes that would each take rows x cols.
void tw_lane_complete_extents(tw_draft *draft, uint32_t rows, uint32_t cols);

// For tiles whose lanes share k, and add up their sums at the end. A lane keeps `spread` sums apart
// for each element.
void tw_derive_shared_k(tw_kernel *kernel);
void tw_compose_shared_k(tw_outline *outline, uint32_t spread);

#endif
