// Does that part of the preprocessor's work which would make a kernel hard to read.
#ifndef TW_GENERATE_SPECIALISE_H
#define TW_GENERATE_SPECIALISE_H

#include "base/text.h"

// Appends the text, with these settled from the constants that it defines:
// - each #if and #elif that joins constants and numbers by !, comparisons, && and ||, unbracketed;
// - each macro that is only another name for something;
// - each name that is pasted together, by VECTOR, CONVERT, REINTERPRET, JOIN, or a constant of the
//   form NAME(name) stem_##name.
// What it cannot keep the meaning of becomes an #error.
void tw_specialise(const tw_text *composed, tw_text *text);

#endif
