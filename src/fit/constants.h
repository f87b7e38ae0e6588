// The constants that a fit moves: those of the device's kind that some timing depends on.
#ifndef TW_FIT_CONSTANTS_H
#define TW_FIT_CONSTANTS_H

#include "fit/samples.h"

enum { TW_NO_CONSTANT = TW_MAX_COSTS };

typedef struct tw_constants {
  size_t count, term_count;     // the terms come first
  size_t costs[TW_MAX_COSTS];   // each one's place in a profile
  size_t places[TW_MAX_COSTS];  // the reverse, or TW_NO_CONSTANT
  double starts[TW_MAX_COSTS];  // the logarithms of the built-in values
} tw_constants;

// Also gives the device every built-in cost of its kind.
void tw_find_constants(tw_fit *fit, tw_constants *constants);

// Puts the constants with these logarithms in every profile of the timings.
void tw_try_constants(tw_fit *fit, const tw_constants *constants, const double *logs);

// The same, and in the device's, rounded to what is worth writing down.
void tw_keep_constants(tw_fit *fit, const tw_constants *constants, const double *logs);

#endif
