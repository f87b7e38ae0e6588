// Completes the sizes: lanes, tile, partitions and stage. They depend on the loaders and types.
#ifndef TW_SELECT_COMPLETE_SHAPE_H
#define TW_SELECT_COMPLETE_SHAPE_H

#include "slots/tile.h"

void tw_complete_shape(tw_draft *draft);

#endif
