// What the costs of a GPU's kernels and of a CPU's share.
#ifndef TW_SELECT_COST_TERMS_H
#define TW_SELECT_COST_TERMS_H

#include <math.h>

#include "select/costs.h"
#include "slots/geometry.h"

#define TW_USABLE_BANDWIDTH 0.78
#define TW_LAUNCH_SECONDS 8e-6  // on the host

typedef struct tw_costed_call {
  const tw_profile *profile;
  const tw_kernel *kernel;
  double m, n, k, batches;  // of a panel, in the kernel's own terms
  double flops_per_clock;   // of this kernel's main loop, on one compute unit
  const tw_family *family;
  double peak_flops_per_clock;  // of its kind of tile
  double matrices[2];           // that differ, by side
} tw_costed_call;

// Constants of the model, for a function that has a `call`.
#define TERM(name) tw_cost_of(call->profile, TW_TERM_##name)
#define FAMILY(cost) tw_family_cost_of(call->profile, call->family, cost)

static inline double tw_mean_bytes(const tw_operand_class *operand) {
  const tw_dtype_info *type = tw_dtype_info_of(operand->dtype);
  return (double)type->block_bytes / type->block_elements;
}

static inline double tw_memory_seconds(const tw_costed_call *call) {
  const tw_signature *signature = &call->kernel->own_signature;
  const double bytes = call->m * call->k * tw_mean_bytes(&signature->operands[TW_LHS]) +
                       call->n * call->k * tw_mean_bytes(&signature->operands[TW_RHS]) +
                       call->m * call->n * tw_mean_bytes(&signature->out);
  return call->batches * bytes / (call->profile->bandwidth_gb_per_s * 1e9 * TW_USABLE_BANDWIDTH);
}

// The longer of two times that overlap, and a little more where they are close.
static inline double tw_overlapped(double first, double second) {
  const double squares[] = {first * first, second * second};
  return sqrt(sqrt(squares[0] * squares[0] + squares[1] * squares[1]));
}

#endif
