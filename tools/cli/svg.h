#ifndef TW_CLI_SVG_H
#define TW_CLI_SVG_H

#include "base/text.h"

// Appends UTF-8 text as the content of an element or an attribute.
void svg_append_text(tw_text *svg, const char *text);

#endif
