// The small problems on which a new kernel proves itself. Nothing here needs a device.
#ifndef TW_RUNTIME_PROOF_PROBLEM_H
#define TW_RUNTIME_PROOF_PROBLEM_H

#include "problem/annexes.h"
#include "problem/problem.h"
#include "slots/kernel.h"

// A kernel branches on its arguments, so no one launch runs all of its code.
typedef enum tw_proof_kind {
  TW_PROOF_PLAIN,    // beta is 0; blocks past the first, and k once round the ring of stages
  TW_PROOF_BATCHED,  // beta is not; the last block is split along k, if the kernel can do that
  TW_PROOF_KIND_COUNT,
} tw_proof_kind;

typedef struct tw_proof_problem {
  tw_problem problem;  // with no buffers, no config and no epilogue source
  tw_annexes annexes;  // that it points to
  tw_kernel kernel;    // to size the launches by; its source is that of the kernel on trial
} tw_proof_problem;

// Edges are ragged, and rows have gaps and are aligned as badly as the kernel allows.
// False if the blocks of its scales are so deep that no problem of this kernel is small.
bool tw_proof_problem_of(const tw_kernel *kernel, tw_proof_kind kind, tw_proof_problem *proof);

#endif
