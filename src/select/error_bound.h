// Whether a kernel keeps to the error bound that the manual states for its problem.
#ifndef TW_SELECT_ERROR_BOUND_H
#define TW_SELECT_ERROR_BOUND_H

#include "slots/kernel_parts.h"

// TW_INVALID_CONFIG if it may exceed it, through keys that are not among the caller's `pins`.
tw_status tw_check_error_bound(const tw_kernel *kernel, const tw_pins *pins, tw_error *error);

#endif
