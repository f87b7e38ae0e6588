// Links a kernel's text, as a linker does a library.
#ifndef TW_GENERATE_LINK_H
#define TW_GENERATE_LINK_H

#include "base/text.h"

// Appends the kernels, the pragmas, and only those definitions that they lead to, under the
// headings of their fragments.
void tw_link(const tw_text *library, tw_text *text);

#endif
