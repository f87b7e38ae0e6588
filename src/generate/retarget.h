// NVIDIA's OpenCL builds PTX for sm_90, and has no option for sm_90a, which some instructions need.
// Kernels hide those in comments.
#ifndef TW_GENERATE_RETARGET_H
#define TW_GENERATE_RETARGET_H

#include <tilewright/status.h>

#include "base/text.h"

// Turns the driver's sm_90 PTX into sm_90a, with the instructions that comments hid switched on.
// The new binary is `retargeted`'s data with its closing NUL.
tw_status tw_retarget_ptx(const char *ptx, size_t length, tw_text *retargeted, tw_error *error);

#endif
