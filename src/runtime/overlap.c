#include "runtime/overlap.h"

// Modulo `period`, every byte lies less than this far past the first.
static size_t width_modulo(const tw_footprint *footprint, size_t period) {
  size_t width = footprint->end - footprint->begin;
  for (size_t dim = 0; dim < TW_FOOTPRINT_RANK; dim++) {
    const size_t stride = footprint->strides[dim];
    if (stride && stride % period == 0) width -= (footprint->extents[dim] - 1) * stride;
  }
  return width;
}

static bool disjoint_modulo(const tw_footprint *left, const tw_footprint *right, size_t period) {
  if (period == 0) return false;
  const size_t from = left->begin % period;
  const size_t to = right->begin % period;
  const size_t gap = to >= from ? to - from : period - (from - to);
  return width_modulo(left, period) <= gap && width_modulo(right, period) <= period - gap;
}

bool tw_footprints_disjoint(const tw_footprint *left, const tw_footprint *right) {
  if (left->end <= right->begin || right->end <= left->begin) return true;
  for (size_t dim = 0; dim < TW_FOOTPRINT_RANK; dim++) {
    if (disjoint_modulo(left, right, left->strides[dim]) ||
        disjoint_modulo(left, right, right->strides[dim])) {
      return true;
    }
  }
  return false;
}
