// The kernel that packs operands.
#ifndef TW_GENERATE_COMPOSE_PACK_H
#define TW_GENERATE_COMPOSE_PACK_H

#include "slots/outline.h"

void tw_compose_pack(tw_outline *outline);

#endif
