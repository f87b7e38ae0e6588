// Seeded random numbers (SplitMix64), the same on every host.
#ifndef TW_BASE_RANDOM_H
#define TW_BASE_RANDOM_H

#include <stdint.h>

static inline uint64_t tw_random(uint64_t *state) {
  uint64_t bits = *state += 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
  return bits ^ bits >> 31;
}

// Both ends are included.
static inline int64_t tw_random_between(uint64_t *state, int64_t lowest, int64_t highest) {
  return lowest + (int64_t)(tw_random(state) % (uint64_t)(highest - lowest + 1));
}

static inline double tw_random_real(uint64_t *state, double lowest, double highest) {
  return lowest + (highest - lowest) * (double)(tw_random(state) >> 11) * 0x1p-53;
}

#endif
