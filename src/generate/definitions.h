// Cuts a kernel's text into what it defines at the top level.
#ifndef TW_GENERATE_DEFINITIONS_H
#define TW_GENERATE_DEFINITIONS_H

#include "generate/tokens.h"

typedef struct tw_definition {
  tw_slice name;  // of a macro, a type or an INLINE function; empty for all else, such as a kernel
  tw_slice text;  // with the comment above it
  bool follows_gap;  // an empty line
  bool is_heading;   // of a fragment, with its first comment; or of a group of constants
} tw_definition;

// False past the last.
bool tw_next_definition(tw_slice *rest, tw_definition *definition);

#endif
