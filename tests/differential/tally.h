// What a run has done. All its processes count into one tally.
#ifndef TW_TESTS_TALLY_H
#define TW_TESTS_TALLY_H

#include <stdbool.h>
#include <stdint.h>

typedef _Atomic uint64_t counter;

typedef struct tally {
  counter kernels_drawn, kernels;  // the second counts those that were built
  counter matrix_kernels, split_kernels, packing_kernels, kernels_along_k, kernels_in_turns;
  counter entries, entries_followed;  // of tuning files
  counter cases, cases_in_panels;
  counter elements;
  counter tight_elements;  // those that could not be off by an eighth and pass
  counter refused_keys, refused_kernels, refused_cases;
  counter wrong_elements, wrong_cases;
  counter failed_kernels;  // by a wrong case, an error, a warning or a crash
} tally;

// Prints the counts. False if a kernel failed, or if too little ran to mean anything.
bool report_tally(const tally *counts, uint64_t cases_per_kernel);

#endif
