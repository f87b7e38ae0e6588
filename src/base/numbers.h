#ifndef TW_BASE_NUMBERS_H
#define TW_BASE_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

#define TW_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define TW_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TW_MAX(a, b) ((a) > (b) ? (a) : (b))

static inline uint64_t tw_ceil_div(uint64_t value, uint64_t divisor) {
  return (value + divisor - 1) / divisor;
}

static inline uint64_t tw_round_up(uint64_t value, uint64_t multiple) {
  return tw_ceil_div(value, multiple) * multiple;
}

static inline uint32_t tw_or_one(uint32_t value) { return value ? value : 1; }

// The largest power of two that divides the value. Of several values joined by |, all of them.
static inline uint32_t tw_lowest_bit(uint32_t value) { return value & -value; }

// The greatest.
static inline uint32_t tw_common_divisor(uint32_t left, uint32_t right) {
  while (right) {
    const uint32_t rest = left % right;
    left = right;
    right = rest;
  }
  return left;
}

static inline bool tw_is_power_of_two(uint64_t value) { return value && !(value & (value - 1)); }

#endif
