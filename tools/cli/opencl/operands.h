// A problem's operands in the memory of whoever multiplies them, in as many copies as asked.
#ifndef TW_CLI_OPERANDS_H
#define TW_CLI_OPERANDS_H

#include "common/numbers.h"
#include "opencl/session.h"

// One kind of memory: OpenCL's, the host's or CUDA's. Offsets count bytes.
typedef struct memory {
  tw_status (*create)(const session *on, size_t size, void **buffer, tw_error *error);
  void (*destroy)(void *buffer);
  tw_status (*write)(const session *on, void *buffer, size_t offset, const void *bytes, size_t size,
                     tw_error *error);
  tw_status (*read)(const session *on, void *buffer, size_t offset, void *bytes, size_t size,
                    tw_error *error);
  // Copies the buffer's first `size` bytes to `offset`.
  tw_status (*repeat)(const session *on, void *buffer, size_t offset, size_t size, tw_error *error);
  // Waits for all work on this memory.
  tw_status (*finish)(const session *on, tw_error *error);
} memory;

extern const memory OPENCL_MEMORY;

typedef struct operands {
  const session *on;
  const memory *memory;
  const tw_reference *data;
  const tw_problem *problem;  // the data's
  size_t copies;
  size_t least_samples;  // that a check takes, however deep k is; may be 0
  void *buffers[ROLE_COUNT];
  size_t pitches[ROLE_COUNT];  // bytes from one copy to the next
  tw_groups groups;            // the problem's, with the first copy's buffers
  tw_indexing indexing;
  const char *epilogue_source;       // of a gated problem,
  tw_epilogue_arguments *arguments;  // and its arguments for each copy
} operands;

// The bytes of the operands that a call touches, and those with the gaps after them.
size_t operands_bytes(const tw_reference *data);
size_t operands_footprint(const tw_reference *data);

// The result replaces C. `data` must outlive the operands. Release them after a failure too.
tw_status operands_create(const session *on, const memory *kind, const tw_reference *data,
                          size_t copies, operands *created, tw_error *error);
// For OpenCL's memory: adds the epilogue of this problem, which is the data's but for its gate.
tw_status operands_add_gate(operands *held, const tw_problem *gated, tw_error *error);
void operands_release(operands *held);

// For memory whose buffers are addresses.
void *operands_address(const operands *held, tw_role role, size_t copy);

// For OpenCL's memory: the data's problem on one copy.
tw_problem operands_problem(const operands *held, size_t copy);

// Gives the problem a buffer for each role that is a field of its own, or NULL.
void bind_buffers(tw_problem *problem, void *const buffers[ROLE_COUNT]);

// Puts a copy's output back as it was before any call.
tw_status operands_reset_result(const operands *held, size_t copy, tw_error *error);

// Fetches a copy's output, and holds it to its reference.
tw_status operands_check(const operands *held, size_t copy, double *relative_error,
                         tw_error *error);

#endif
