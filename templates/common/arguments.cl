// The kernels' first argument. Shared with the host.
typedef struct {
  ulong offset, pitch, outer_stride, inner_stride;  // in elements, or in bytes for a packed type
} strides;

typedef struct {
  uint m, n, k, outer_batches, inner_batches;
  uint block_m, block_n;  // a job's share of the output: the stage's size, or less on a CPU
  uint jobs, band, lhs_squares;  // the rows of blocks in a band, and those of a pack's jobs
  uint whole_blocks, parts, part_k;  // the other blocks are split into parts of this depth,
  uint reduce_ways;                  // and so many units add up each of their elements
  uint skips_epilogue, first_row, first_col;  // for the caller's epilogue: a trial, and a panel
  uint streams;  // a bit for each of Lhs, Rhs and the output, if the cache should not keep it
  strides out, INPUTS;
#if EXTRAS > 0
  ulong extras[EXTRAS];  // the counts of indexed matrices, complex signs, and scalars
#endif
} problem;
