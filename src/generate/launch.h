// The arguments of a kernel's launches. Nothing here allocates or formats.
#ifndef TW_GENERATE_LAUNCH_H
#define TW_GENERATE_LAUNCH_H

#include "problem/problem.h"
#include "select/cost.h"

enum {
  TW_FIRST_BUFFER_ARGUMENT = 3,           // after the sizes, alpha and beta
  TW_MAX_PARAMETERS = TW_ROLE_COUNT + 3,  // with two copies and the workspace
  TW_MAX_ARGUMENTS = TW_FIRST_BUFFER_ARGUMENT + TW_MAX_PARAMETERS,
};

// A buffer that a kernel takes.
typedef struct tw_parameter {
  const char *name;  // in the kernel's own terms
  tw_role role;      // in the caller's; TW_ROLE_COUNT for the workspace
  bool is_copy;      // a pack's, of that role, in the workspace
} tw_parameter;

// One clSetKernelArg.
typedef struct tw_argument {
  size_t size;
  const void *value;
} tw_argument;

// `list` points into the struct itself.
typedef struct tw_arguments {
  tw_argument list[TW_MAX_ARGUMENTS];
  size_t count;
  uint64_t sizes[128], alpha, beta;
  tw_buffer buffers[TW_MAX_PARAMETERS];
} tw_arguments;

// The OpenCL C type of alpha, beta and the epilogue's arithmetic: float, double or long.
const char *tw_result_type(const tw_kernel *kernel);
bool tw_results_are_f64(const tw_kernel *kernel);

// The output, the inputs that are in use, and the workspace if that may be. Gives their count.
size_t tw_parameters_of(const tw_kernel *kernel, tw_parameter parameters[TW_MAX_PARAMETERS]);

// The numbers at the end of the sizes: an indexed batch's, and then either a complex product's, or
// one for each argument of the epilogue that is no array.
enum {
  TW_INDEXED_EXTRAS = 3,
  TW_SIGN_EXTRAS = 1,
  TW_PAIR_EXTRAS = 4,
  TW_MAX_EXTRAS = TW_INDEXED_EXTRAS + TW_MAX_EPILOGUE_ARGUMENTS
};
uint32_t tw_extras_before(const tw_kernel *kernel, size_t argument);
static inline uint32_t tw_extra_count(const tw_kernel *kernel) {
  const tw_signature *signature = &kernel->signature;
  return tw_extras_before(kernel, signature->argument_count) +
         (signature->out.form ? TW_SIGN_EXTRAS : 0) + (signature->needs_pairs ? TW_PAIR_EXTRAS : 0);
}

const char *tw_argument_name(size_t nth);  // of the epilogue's array, in the kernel

// For the geometry's panel. Takes a resolved problem whose `workspace` holds the geometry's bytes,
// from its start.
void tw_arguments_of(const tw_kernel *kernel, const tw_geometry *geometry,
                     const tw_problem *problem, tw_arguments *arguments);
// For a launch that touches no memory. Any buffer will do for `spare`.
void tw_arguments_empty(const tw_kernel *kernel, tw_buffer spare, tw_arguments *arguments);
size_t tw_argument_bytes(const tw_kernel *kernel);  // in all, with pointers of 64 bits

#endif
