// An operand's way from global memory to the tile: its view, loader, transfer and reader.
#ifndef TW_GENERATE_COMPOSE_OPERAND_H
#define TW_GENERATE_COMPOSE_OPERAND_H

#include "slots/outline.h"

void tw_compose_operand(tw_outline *outline, const tw_operand *operand);

#endif
