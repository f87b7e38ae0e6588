// The moves that pipelines are made of, on both operands at once.
typedef struct {
  lhs_reader lhs;
  rhs_reader rhs;
  int rows, cols;
  int depth;  // of k that is still to be multiplied
} readers;

INLINE readers new_readers(const worker *self, job work) {
  const readers both = {lhs_new_reader(self, work), rhs_new_reader(self, work), work.rows,
                        work.cols, work.depth};
  return both;
}

INLINE int stage_count(job work) { return (work.depth + STAGE_K - 1) / STAGE_K; }

INLINE void advance_views(readers *both) {
  lhs_advance_view(&both->lhs);
  rhs_advance_view(&both->rhs);
}

INLINE stages stages_of(const worker *self, const readers *both, ring_slot slot) {
  const stages from = {lhs_stage_of(self, &both->lhs, slot), rhs_stage_of(self, &both->rhs, slot),
                       both->rows, both->cols, min(both->depth, STAGE_K), false};
  return from;
}

INLINE void release_stages(readers *both) {
  lhs_release_stage(&both->lhs);
  rhs_release_stage(&both->rhs);
  both->depth -= STAGE_K;
}

// cp.async counts groups of copies; a group is one buffer of both operands.
#if USES_CP_ASYNC
#define COMMIT_COPIES() __asm__ volatile("cp.async.commit_group;" ::: "memory")
#define WAIT_FOR_COPIES(pending) \
  __asm__ volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory")
#else
#define COMMIT_COPIES() (void)0
#define WAIT_FOR_COPIES(pending) (void)0
#endif

// wgmma reads through the async proxy, which sees ordinary stores only after a fence.
INLINE void publish_stores(void) {
#if PARTITION_PLANES > 1 && !(LHS_USES_TMA && RHS_USES_TMA)
  __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
}

// Issues and commits one buffer, and moves the windows on.
INLINE void load_stages(const worker *self, readers *both, lhs_transit *lhs, rhs_transit *rhs,
                        ring_slot slot) {
  lhs_issue_stage(self, &both->lhs, lhs, slot, all_tasks());
  rhs_issue_stage(self, &both->rhs, rhs, slot, all_tasks());
  lhs_commit_stage(self, &both->lhs, lhs, slot);
  rhs_commit_stage(self, &both->rhs, rhs, slot);
  advance_views(both);
}

INLINE void multiply_steps(const worker *self, tile_sums *sums, stages from, bool guarded) {
  from.guarded = guarded;
  UNROLL for (uint step = 0; step < TILE_STEPS; step++) {
    tile_fragments fragments;
    tile_load(self, &fragments, from, step);
    tile_multiply(self, sums, &fragments);
  }
}

INLINE void multiply_stages(const worker *self, tile_sums *sums, readers *both, ring_slot slot) {
  const stages from = stages_of(self, both, slot);
  if (!TILE_MINDS_EDGES && (lhs_needs_guard(from.lhs, place_at(0, 0), STAGE_M, STAGE_K) ||
                            rhs_needs_guard(from.rhs, place_at(0, 0), STAGE_N, STAGE_K)))
    multiply_steps(self, sums, from, true);
  else
    multiply_steps(self, sums, from, false);
  release_stages(both);
}
