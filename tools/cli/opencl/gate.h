// The matrix that a gated problem's epilogue multiplies by. It holds only 1 and -1, so that the
// host can take it out of a result exactly, and check what is left as it checks any other.
#ifndef TW_CLI_GATE_H
#define TW_CLI_GATE_H

#include <stddef.h>

#include <tilewright/problem.h>
#include <tilewright/status.h>

// Both take `size` bytes of a type of floats.
tw_status gate_fill(tw_dtype dtype, void *bytes, size_t size, tw_error *error);
void gate_undo(tw_dtype dtype, void *result, size_t size);

#endif
