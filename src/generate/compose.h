// Picks a kernel's fragments, in the order in which they build on each other, and sizes them.
#ifndef TW_GENERATE_COMPOSE_H
#define TW_GENERATE_COMPOSE_H

#include "slots/outline.h"

// Appends the constants, and then the fragments as they are written.
void tw_compose(const tw_kernel *kernel, tw_text *text);

#endif
