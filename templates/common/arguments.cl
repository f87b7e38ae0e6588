// The kernels' first argument. Shared with the host.

// Where a matrix lies in its buffer: in elements, or in bytes for a packed type.
typedef struct {
  ulong offset, pitch, outer_stride, inner_stride;
} strides;

typedef struct {
  uint m, n, k;
  uint outer_batches, inner_batches;
  uint block_m, block_n;  // a job's share of the output: the stage's size, or less on a CPU
  uint whole_blocks;      // the blocks from this one on are split along k,
  uint parts, part_k;     // into so many parts of this depth,
  uint reduce_ways;       // and so many units add up each of their elements
  uint jobs;              // whole blocks, and parts of the others
  uint skips_epilogue;    // the caller's, in a run whose answer must be known
  uint unused;
  strides lhs, rhs, c, out, bias;
  strides lhs_scales, lhs_zero_points, rhs_scales, rhs_zero_points;
} problem;
