// Compilers have faults, so a new kernel proves itself before it serves a call or is cached.
#ifndef TW_RUNTIME_PROOF_H
#define TW_RUNTIME_PROOF_H

#include "runtime/driver.h"
#include "runtime/executable.h"

// Runs each of the executable's kernels on a private queue: on problems whose answers are known, or
// if the driver is set to prove nothing, on an empty one. Either way PoCL then finishes compiling,
// so that the binary is whole.
// TW_WRONG_RESULT for a wrong answer; TW_UNSUPPORTED if the device lacks the resources.
tw_status tw_prove(const tw_driver *driver, const tw_kernel *kernel,
                   const tw_executable *executable, tw_error *error);

#endif
