// Places in a matrix. Shared with the host.
typedef struct {
  uint row, col;
} place;

INLINE place place_at(uint row, uint col) { return (place){row, col}; }
INLINE place place_add(place at, place by) { return place_at(at.row + by.row, at.col + by.col); }

// A slice is a contiguous row or column; `along` counts within it.
INLINE uint slice_of(place at, uint col_major) { return col_major ? at.col : at.row; }
INLINE uint along_of(place at, uint col_major) { return col_major ? at.row : at.col; }
INLINE place place_in_slice(uint slice, uint along, uint col_major) {
  return col_major ? place_at(along, slice) : place_at(slice, along);
}

// "Outer" is m for Lhs, and n for Rhs.
INLINE place lhs_place(uint outer, uint k) { return place_at(outer, k); }
INLINE place rhs_place(uint outer, uint k) { return place_at(k, outer); }
