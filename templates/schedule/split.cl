// Split: the last blocks are cut along k. Jobs that run side by side take the same part of k, and
// so share their operands.
INLINE job nth_job(const worker *self, uint nth) {
  const problem *sizes = self->sizes;
  uint block = nth, k = 0, depth = sizes->k;
  int partial = -1;
  if (nth >= sizes->whole_blocks && nth < sizes->jobs) {
    const uint split_blocks = (sizes->jobs - sizes->whole_blocks) / sizes->parts;
    const uint part = (nth - sizes->whole_blocks) / split_blocks;
    block = nth - part * split_blocks;
    k = part * sizes->part_k;
    depth = min(sizes->k - k, sizes->part_k);
    partial = (block - sizes->whole_blocks) * sizes->parts + part;
  }
  job work = block_job(self, block, k, depth);
  work.partial = partial;
  return work;
}

// The sums of a part wait in the workspace, as a block of runs that lies like the output.
#if OUT_COL_MAJOR
#define partial_offset(at) ((at).col * STAGE_M + (at).row * SUM_RUN)
#else
#define partial_offset(at) ((at).row * STAGE_N + (at).col)
#endif
INLINE global SUM *partial_sums(const worker *self, uint slot, place at) {
  return (global SUM *)(self->workspace + (ulong)slot * PARTIAL_BYTES) + partial_offset(at);
}

INLINE ulong schedule_workspace_bytes(const worker *self) {
  return (ulong)(self->sizes->jobs - self->sizes->whole_blocks) * PARTIAL_BYTES;
}
