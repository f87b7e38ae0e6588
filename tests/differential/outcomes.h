// The values that a result may take.
#ifndef TW_TESTS_OUTCOMES_H
#define TW_TESTS_OUTCOMES_H

#include <math.h>
#include <stdbool.h>

// Wider than f64 in range and in precision, so that it can be the reference for f64 too.
typedef long double wide;

enum { PLUS_INFINITY, MINUS_INFINITY, NOT_A_NUMBER, SPECIALS };

// A range, and beside it up to three single values. Those start as the infinities and NaN, and a
// later step may turn them into others, as relu does with minus infinity.
typedef struct outcomes {
  bool has_range;
  wide low, high;
  bool has[SPECIALS];
  double specials[SPECIALS];
} outcomes;

static inline outcomes no_outcomes(void) {
  return (outcomes){.specials = {INFINITY, -INFINITY, NAN}};
}

// The terms of a sum, by their kinds.
typedef struct terms {
  wide low, high;           // bounds on the sum of the finite ones
  wide positive, negative;  // bounds on the magnitude of a partial sum of that sign
  bool has[SPECIALS];
} terms;

static inline void add_special_term(terms *sum, wide value) {
  sum->has[isnan(value) ? NOT_A_NUMBER : value > 0 ? PLUS_INFINITY : MINUS_INFINITY] = true;
}

// Adds what the terms may come to, in any order, in a type that overflows past `largest`.
void allow_sum(outcomes *allowed, const terms *sum, double largest);

bool allows(const outcomes *allowed, double value);

#endif
