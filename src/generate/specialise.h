// Does that part of the preprocessor's work which would make a kernel hard to read.
#ifndef TW_GENERATE_SPECIALISE_H
#define TW_GENERATE_SPECIALISE_H

#include "base/text.h"

// Appends the text, with these settled from the constants that it defines:
// - each #if and #elif that joins constants and numbers by ! == != < > && and ||, unbracketed;
// - each macro that is only another name for something;
// - each name that is pasted together, by VECTOR, CONVERT, REINTERPRET, JOIN, or a constant of the
//   form NAME(name) stem_##name.
void tw_specialise(const tw_text *composed, tw_text *text);

#endif
