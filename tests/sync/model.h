// What a kernel that is compiled for the model gives it.
#ifndef TW_TESTS_SYNC_MODEL_H
#define TW_TESTS_SYNC_MODEL_H

#include <stdbool.h>

enum { MAX_JOBS = 5 };

// The jobs of one work-group. Job n has the stages from first_stages[n] up to first_stages[n + 1].
typedef struct problem {
  unsigned jobs, first_stages[MAX_JOBS + 2];
} problem;

typedef struct modelled_kernel {
  unsigned units, stages, consumers;
  unsigned stages_to_a_block;  // a job has whole blocks of Lhs
  bool is_persistent, output_has_gate;
  void (*run)(const problem *sizes, unsigned unit);
} modelled_kernel;

#endif
