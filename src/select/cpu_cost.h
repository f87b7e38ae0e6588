// The time of a kernel whose work-groups are each one core.
#ifndef TW_SELECT_CPU_COST_H
#define TW_SELECT_CPU_COST_H

#include "select/cost_terms.h"

double tw_cpu_seconds(const tw_costed_call *call, const tw_geometry *geometry);

// For a tile that minds the edges: the block, up to its stage, that gives the cores even shares.
// `m` and `n` are in the kernel's own terms, and only `k` may be 0.
void tw_balance_blocks(const tw_kernel *kernel, uint32_t m, uint32_t n, uint32_t k,
                       uint32_t batches, uint32_t *best_m, uint32_t *best_n);

#endif
