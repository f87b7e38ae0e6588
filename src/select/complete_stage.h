// Completes an operand's lines, and how its stage avoids bank conflicts.
#ifndef TW_SELECT_COMPLETE_STAGE_H
#define TW_SELECT_COMPLETE_STAGE_H

#include "slots/tile.h"

void tw_complete_stage(tw_draft *draft, tw_side side);

#endif
