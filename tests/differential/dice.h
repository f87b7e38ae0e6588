// Draws from a seeded stream of random numbers.
#ifndef TW_TESTS_DICE_H
#define TW_TESTS_DICE_H

#include <math.h>
#include <stddef.h>

#include "base/numbers.h"
#include "base/random.h"

// C leaves the order of an initialiser's or a call's arguments open, so each draw takes a statement
// of its own: a seed then means the same with every compiler.
typedef uint64_t dice;

// The nth stream of a seed. What is drawn from one does not shift another.
static inline dice dice_of(uint64_t seed, uint64_t nth) {
  dice stream = tw_random(&seed) ^ nth;
  return tw_random(&stream);
}

static inline size_t below(dice *roll, size_t count) { return tw_random(roll) % count; }

static inline bool one_in(dice *roll, size_t count) { return below(roll, count) == 0; }

static inline size_t log_uniform(dice *roll, size_t least, size_t most) {
  return (size_t)(exp(tw_random_real(roll, log((double)least), log((double)most))) + 0.5);
}

#define ONE_OF(roll, array) ((array)[below(roll, TW_COUNT(array))])

#endif
