// What C11 has no word for, as GCC, Clang and MSVC each spell it.
#ifndef TW_PLATFORM_COMPILER_H
#define TW_PLATFORM_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _MSC_VER
#include <intrin.h>

#define TW_PRINTF(format_place, first_place)
#define TW_INLINE_ALL_CALLS
#define TW_MAY_BE_UNUSED __pragma(warning(suppress : 4100))

static inline int tw_lowest_bit_place(uint32_t value) {
  unsigned long place = 0;
  _BitScanForward(&place, value);
  return (int)place;
}

static inline int tw_highest_bit_place(uint32_t value) {
  unsigned long place = 0;
  _BitScanReverse(&place, value);
  return (int)place;
}

static inline bool tw_product_overflows(size_t left, size_t right, size_t *result) {
  *result = left * right;
  return right && left > SIZE_MAX / right;
}
#else
#ifdef __clang__
#define TW_PRINTF(format_place, first_place) \
  __attribute__((format(printf, format_place, first_place)))
#else  // MinGW takes plain `printf` for Microsoft's old one
#define TW_PRINTF(format_place, first_place) \
  __attribute__((format(gnu_printf, format_place, first_place)))
#endif
#define TW_INLINE_ALL_CALLS __attribute__((flatten))
#define TW_MAY_BE_UNUSED __attribute__((unused))

// Counted from 0. The value must not be 0.
static inline int tw_lowest_bit_place(uint32_t value) { return __builtin_ctz(value); }
static inline int tw_highest_bit_place(uint32_t value) { return 31 - __builtin_clz(value); }

static inline bool tw_product_overflows(size_t left, size_t right, size_t *result) {
  return __builtin_mul_overflow(left, right, result);
}
#endif

static inline bool tw_sum_overflows(size_t left, size_t right, size_t *result) {
  *result = left + right;
  return *result < left;
}

// Has a shared library call two functions: when it is loaded, and when the process ends.
#ifdef _WIN32
#define TW_AT_LOAD_AND_EXIT(at_load, at_exit)                                  \
  int __stdcall DllMain(void *library, unsigned long reason, void *reserved) { \
    enum { PROCESS_DETACH, PROCESS_ATTACH };                                   \
    (void)library, (void)reserved;                                             \
    if (reason == PROCESS_ATTACH) at_load();                                   \
    if (reason == PROCESS_DETACH) at_exit();                                   \
    return 1;                                                                  \
  }
#else
#define TW_AT_LOAD_AND_EXIT(at_load, at_exit)                           \
  __attribute__((constructor)) static void on_load(void) { at_load(); } \
  __attribute__((destructor)) static void on_unload(void) { at_exit(); }
#endif

#endif
