// A contract makes every variant define each of its functions, and many have nothing to do.
#ifndef TW_GENERATE_IDLE_CALLS_H
#define TW_GENERATE_IDLE_CALLS_H

#include "base/text.h"

// Appends the text without the statements that only call a function whose body is empty, or ends up
// so. Such a statement starts a line, may be under an `if`, and takes the comment above it along.
// Its arguments and its condition must have no effects.
void tw_drop_idle_calls(const tw_text *specialised, tw_text *text);

#endif
