// The arguments of the caller's epilogue, as a kernel reads and passes them.
#ifndef TW_GENERATE_COMPOSE_ARGUMENTS_H
#define TW_GENERATE_COMPOSE_ARGUMENTS_H

#include "slots/outline.h"

void tw_compose_arguments(tw_outline *outline);

// The OpenCL C type of the nth.
const char *tw_argument_type(const tw_kernel *kernel, size_t nth);

#endif
