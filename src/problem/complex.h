// A complex product as a real one, by the 1m method of Van Zee and Smith. Read as real numbers, a
// row-major output has twice the columns. It is then A, with twice the depth, times a B in which
// each element has become a real 2 x 2 matrix. For a column-major output, A and B change places.
#ifndef TW_PROBLEM_COMPLEX_H
#define TW_PROBLEM_COMPLEX_H

#include <stdbool.h>

#include "problem/dtype.h"

// How the real matrix that a kernel sees is made of a complex one.
typedef enum tw_complex_form {
  TW_NOT_COMPLEX = 0,  // also an operand whose parts already lie along k
  TW_INTERLEAVED,      // the output: its slices are twice as long
  TW_PARTS_APART,      // each slice becomes two: its real parts, and its imaginary ones
  TW_EXPANDED,         // each element becomes 2 x 2
} tw_complex_form;

// These take a problem whose matrices and epilogue are resolved.
tw_status tw_check_complex(const tw_problem *problem, tw_error *error);

// By how much the kernel's m, n or k exceeds the caller's: 1 or 2.
typedef struct tw_doubling {
  uint32_t m, n, k;
} tw_doubling;

static inline tw_doubling tw_doubling_of(bool is_complex, tw_layout output) {
  if (!is_complex) return (tw_doubling){1, 1, 1};
  return output == TW_ROW_MAJOR ? (tw_doubling){1, 2, 2} : (tw_doubling){2, 1, 2};
}

// For A or B of a complex problem.
tw_complex_form tw_complex_form_of(const tw_problem *problem, tw_role role);

// Whether the epilogue needs both parts of an element at once.
bool tw_needs_pairs(const tw_problem *problem);

// Which of the expanded operand's 2 x 2 are negated: bit 2 * slice + place in the slice.
uint32_t tw_expanded_signs(const tw_problem *problem);

#endif
