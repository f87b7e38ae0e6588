// A job multiplies a region of Lhs by a region of Rhs, and may write a region of the output.
typedef struct {
  uint2 matrix;  // of the array: outer, inner
  place at, size;
} region;

typedef struct {
  region lhs, rhs, out;
#if SPLITS_K
  int partial;  // which slot of the workspace takes its sums; -1 if they are final
#endif
} job;

INLINE ulong matrix_offset(strides array, uint2 matrix) {
  return array.offset + matrix.x * array.outer_stride + matrix.y * array.inner_stride;
}
