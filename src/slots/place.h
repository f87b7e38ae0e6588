// Places in a matrix, from the same text as the kernels'.
#ifndef TW_SLOTS_PLACE_H
#define TW_SLOTS_PLACE_H

#include <stdint.h>

// For the fragments that the host shares.
#define INLINE static inline
typedef uint32_t uint;

#include "templates/common/place.cl"

#endif
