// How far a job's loads or its multiplies have got along k.
typedef struct {
  window lhs, rhs;
  int rows, cols, depth;  // that are left
#if SCALES_IN_GROUPS
  region lhs_part, rhs_part;
#endif
} cursor;

INLINE cursor start_of(const worker *self, job work) {
  return (cursor){lhs_open(self, work.lhs), rhs_open(self, work.rhs), work.lhs.size.row,
#if SCALES_IN_GROUPS
                  work.rhs.size.col, work.lhs.size.col, work.lhs, work.rhs};
#else
                  work.rhs.size.col, work.lhs.size.col};
#endif
}

INLINE int stages_left(const cursor *at) { return (at->depth + STAGE_K - 1) / STAGE_K; }

INLINE void advance(cursor *at) {
#if LHS_LASTS_ROUND
  if (at->depth % LHS_BLOCK_ELEMENTS == STAGE_K)
#endif
  at->lhs = lhs_move(at->lhs, lhs_place(0, LHS_STAGE_DEPTH));
  at->rhs = rhs_move(at->rhs, rhs_place(0, RHS_STAGE_DEPTH));
  at->depth -= STAGE_K;
#if SCALES_IN_GROUPS
  at->lhs_part.at.col += STAGE_K;
  at->rhs_part.at.row += STAGE_K;
#endif
}

INLINE stage_pair stages_at(const worker *self, const cursor *at, ring_slot slot) {
#if TILE_MINDS_EDGES
  return (stage_pair){lhs_stage_of(self, at->lhs, slot), rhs_stage_of(self, at->rhs, slot),
                      at->rows, at->cols, at->depth, at->lhs, at->rhs};
#elif SCALES_IN_GROUPS
  return (stage_pair){lhs_stage_of(self, at->lhs, slot), rhs_stage_of(self, at->rhs, slot),
                      .lhs_part = at->lhs_part, at->rhs_part, 0, false};
#elif LHS_LASTS_ROUND
  return (stage_pair){lhs_stage_of(self, at->lhs, slot), rhs_stage_of(self, at->rhs, slot),
                      .lhs_k = slot.buffer * STAGE_K};
#else
  return (stage_pair){lhs_stage_of(self, at->lhs, slot), rhs_stage_of(self, at->rhs, slot)};
#endif
}
