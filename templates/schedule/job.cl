// A job is one block of the output, over all of k or over one part of it.
#define BLOCK_M(sizes) (TILE_MINDS_EDGES ? (sizes)->block_m : STAGE_M)
#define BLOCK_N(sizes) (TILE_MINDS_EDGES ? (sizes)->block_n : STAGE_N)

typedef struct {
  uint2 batch;  // outer, inner
  place at;
  int rows, cols;  // within the output's edges
  uint k, depth;
  int partial;    // which slot of the workspace takes its sums; -1 if they are final
  bool is_spare;  // a team with no job repeats the first, to meet the barriers, and writes nothing
} job;

INLINE ulong batch_offset(strides matrix, uint2 batch) {
  return matrix.offset + batch.x * matrix.outer_stride + batch.y * matrix.inner_stride;
}

INLINE job whole_job(const worker *self, uint block) {
  const uint block_m = BLOCK_M(self->sizes), block_n = BLOCK_N(self->sizes);
  const uint rows = (self->sizes->m + block_m - 1) / block_m;
  const uint cols = (self->sizes->n + block_n - 1) / block_n;
  job work = {(uint2)(0), {0, 0}, 0, 0, 0, self->sizes->k, -1, false};
  // Divisions are slow enough to show in tiny problems, so those that are not needed are skipped.
  if (block >= rows * cols) {
    const uint batch = rows * cols == 1 ? block : block / (rows * cols);
    block -= batch * rows * cols;
    work.batch.x = self->sizes->inner_batches == 1   ? batch
                   : self->sizes->outer_batches == 1 ? 0
                                                    : batch / self->sizes->inner_batches;
    work.batch.y = batch - work.batch.x * self->sizes->inner_batches;
  }
  if (block > 0) {
    const place nth = schedule_block(block, rows, cols);
    work.at = place_at(nth.row * block_m, nth.col * block_n);
  }
  work.rows = min(self->sizes->m - work.at.row, block_m);
  work.cols = min(self->sizes->n - work.at.col, block_n);
  return work;
}

// Jobs that run side by side take the same part of k, and so share their operands.
INLINE job nth_job(const worker *self, uint nth) {
  const bool is_spare = nth >= self->sizes->jobs;
  if (is_spare) nth = 0;
  uint block = nth, part = 0;
  const bool is_part = SPLITS_K && !is_spare && nth >= self->sizes->whole_blocks;
  if (is_part) {
    const uint split_blocks = (self->sizes->jobs - self->sizes->whole_blocks) / self->sizes->parts;
    part = (nth - self->sizes->whole_blocks) / split_blocks;
    block = nth - part * split_blocks;
  }
  job work = whole_job(self, block);
  work.is_spare = is_spare;
  if (is_part) {
    work.k = part * self->sizes->part_k;
    work.depth = min(self->sizes->k - work.k, self->sizes->part_k);
    work.partial = (block - self->sizes->whole_blocks) * self->sizes->parts + part;
  }
  return work;
}

// Every team of a work-group goes round equally often.
#if PERSISTENT
#define FOR_EACH_JOB(self, work)                                         \
  for (uint first = get_group_id(0) * TEAMS;                             \
       first < (self)->sizes->jobs && (work = nth_job(self, first + (self)->team), true); \
       first += get_num_groups(0) * TEAMS)
#else
#define FOR_EACH_JOB(self, work) work = nth_job(self, get_group_id(0) * TEAMS + (self)->team);
#endif
