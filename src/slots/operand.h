// Lays out one operand's stage to suit the tile, and picks the transfer that fills it.
#ifndef TW_SLOTS_OPERAND_H
#define TW_SLOTS_OPERAND_H

#include "slots/kernel_parts.h"

tw_status tw_derive_operand(tw_kernel *kernel, tw_side side, tw_error *error);

#endif
