// What the epilogue may make of a sum: "The epilogue" in docs/quantised.md.
#ifndef TW_TESTS_FINISH_H
#define TW_TESTS_FINISH_H

#include "bound.h"
#include "outcomes.h"

typedef struct result_place {
  size_t batch, row, col;
} result_place;

// The values that the output may hold there.
outcomes finish_sum(const subject *kernel, const host_case *host, const bound *limits,
                    const outcomes *sum, result_place at);

#endif
