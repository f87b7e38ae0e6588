// Writes a kernel's text: a block of constants, then the chosen fragments.
#ifndef TW_GENERATE_SOURCE_H
#define TW_GENERATE_SOURCE_H

#include "slots/kernel.h"

typedef struct tw_source {
  // The owner frees it. Kernels that differ only in their number of parts of k have the same text.
  char *text;
  size_t length;
  char options[96];
  size_t epilogue_line;  // the line on which the caller's epilogue starts; 0 if there is none
  bool needs_retarget;   // pass the built binary through tw_retarget_ptx and build that
} tw_source;

// Added to the options, this makes every wait in the kernel give up after a while.
#define TW_BOUNDED_WAITS_OPTION " -DTW_BOUNDED_WAITS"

tw_status tw_source_generate(const tw_kernel *kernel, const char *epilogue_source,
                             tw_source *source, tw_error *error);

// Appends a build log, with the lines of the caller's epilogue counted from its own start. Most
// compilers do that by themselves, but NVIDIA's ignores #line in its messages.
void tw_renumber_log(const tw_source *source, const char *log, tw_text *renumbered);

// Turns the driver's sm_90 PTX into sm_90a, with the instructions that comments hid switched on.
// The new binary is `retargeted`'s data with its closing NUL.
tw_status tw_retarget_ptx(const char *ptx, size_t length, tw_text *retargeted, tw_error *error);

#endif
