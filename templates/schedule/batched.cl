// Batched: the blocks of one matrix of the output after another.
#if IS_INDEXED
INLINE job product_job(const worker *self, uint block, uint k, uint depth) {
#else
INLINE job block_job(const worker *self, uint block, uint k, uint depth) {
#endif
  const problem *sizes = self->sizes;
#if TILE_MINDS_EDGES
  const uint block_m = sizes->block_m, block_n = sizes->block_n;
#else
  const uint block_m = STAGE_M, block_n = STAGE_N;
#endif
  const uint rows = (sizes->m + block_m - 1) / block_m, cols = (sizes->n + block_n - 1) / block_n;
  uint2 matrix = 0;
  // Divisions are slow enough to show in tiny problems, so those that are not needed are skipped.
  if (block >= rows * cols) {
    const uint batch = rows * cols == 1 ? block : block / (rows * cols);
    const uint inner = sizes->inner_batches;
    block -= batch * rows * cols;
    matrix.x = inner == 1 ? batch : sizes->outer_batches == 1 ? 0 : batch / inner;
    matrix.y = batch - matrix.x * inner;
  }
  const place nth = block > 0 ? schedule_block(block, rows, cols, sizes->band) : place_at(0, 0);
  const place at = {nth.row * block_m, nth.col * block_n};
  const place size = {min(sizes->m - at.row, block_m), min(sizes->n - at.col, block_n)};
  return (job){{matrix, {at.row, k}, {size.row, depth}},
               {matrix, {k, at.col}, {depth, size.col}},
               {matrix, at, size}};
}
