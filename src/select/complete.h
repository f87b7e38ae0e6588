// Completes a seed to a config, around the pinned keys.
#ifndef TW_SELECT_COMPLETE_H
#define TW_SELECT_COMPLETE_H

#include "slots/tile.h"

enum { TW_MAX_SHRINK = 8 };

// Whether pinned values name something that only NVIDIA's planes can do.
bool tw_asks_for_warps(const tw_config *pinned);

// Gives every key a value: the pinned one, or else one that fits the tile's seed and the others.
// `pins` and `signature` are in the kernel's own terms, and so is the result. Each step of
// `shrink` gives a smaller kernel, for when the one before was refused.
tw_config tw_complete(const tw_tile *tile, const tw_seed *seed, const tw_pins *pins,
                      const tw_signature *signature, const tw_profile *profile, uint32_t shrink);

#endif
