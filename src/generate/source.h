// Writes a kernel's text: the constants, and what it uses of the chosen fragments.
#ifndef TW_GENERATE_SOURCE_H
#define TW_GENERATE_SOURCE_H

#include "base/text.h"
#include "slots/kernel.h"

typedef struct tw_source {
  // The owner frees it. Kernels that differ only in their number of parts of k have the same text.
  char *text;
  size_t length;
  char options[96];
  size_t epilogue_line;  // the line on which the caller's epilogue starts; 0 if there is none
  bool needs_retarget;   // pass the built binary through tw_retarget_ptx and build that
} tw_source;

tw_status tw_source_generate(const tw_kernel *kernel, const char *epilogue_source,
                             tw_source *source, tw_error *error);

#endif
