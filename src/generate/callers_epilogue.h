// Joins a caller's epilogue to a kernel, so that neither's names reach the other.
#ifndef TW_GENERATE_CALLERS_EPILOGUE_H
#define TW_GENERATE_CALLERS_EPILOGUE_H

#include "base/text.h"
#include "slots/kernel_parts.h"

// Appends the kernel's text and then the epilogue. Gives the line on which the epilogue starts.
size_t tw_join_epilogue(const tw_kernel *kernel, const tw_text *linked, const char *epilogue,
                        tw_text *text);

// Appends a build log, with the lines of the caller's epilogue counted from its own start. Most
// compilers do that by themselves, but NVIDIA's ignores #line in its messages.
void tw_renumber_log(size_t epilogue_line, const char *log, tw_text *renumbered);

#endif
