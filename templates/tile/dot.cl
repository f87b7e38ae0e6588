// Dot: multiplies the codes of ggml's blocks by Lhs's bytes, as integers. Each place of a lane's
// vectors sums one line of 16 elements, and only that sum is scaled.
typedef struct {
  spread_words words[4];
  spread scales, offsets;  // of Lhs, the sums of its bytes; of Rhs, the minimums
} scaled_lines;

// Lhs is loaded a row at a time, as it is multiplied, which leaves the registers to the sums.
typedef struct {
  window rows[PARTITION_M];
  bool guarded;
  scaled_lines rhs[LANE_COLS];
} tile_fragments;

INLINE void load_span(scaled_lines *lines, window at, bool guarded) {
  global const span *from = (global const span *)at.address;
  const uint first = at.phase / 16;
  const bool exists = line_count(at, 16, guarded) > 0;
  UNROLL for (uint word = 0; word < 4; word++)
    lines->words[word] = exists ? *(global const spread_words *)(from->words[word] + first) : 0;
  lines->scales = exists ? *(global const spread *)(from->scales + first) : 0;
  lines->offsets = exists ? *(global const spread *)(from->sums + first) : 0;
}

INLINE uint4 load_line(scaled_lines *lines, window at, uint nth, bool guarded) {
  const window line = rhs_move(at, rhs_place(0, 16 * nth));
  rhs_prefetch_next(line, 16 * nth);
  const RHS_GLOBAL(parts) parts = RHS_GLOBAL(unpack)(rhs_fetch_codes(line, guarded));
  PART(float, lines->scales, nth) = parts.scale;
  PART(float, lines->offsets, nth) = parts.minimum;
  return parts.codes;
}

INLINE void load_codes(scaled_lines *lines, window at, bool guarded) {
  uint4 codes[SPREAD];
  if (guarded) {
    NO_UNROLL for (uint nth = 0; nth < SPREAD; nth++) codes[nth] = load_line(lines, at, nth, true);
  } else {
    UNROLL for (uint nth = 0; nth < SPREAD; nth++) codes[nth] = load_line(lines, at, nth, false);
#if SPREAD > 1
    // In place of those that came one by one.
    const RHS_GLOBAL(factors) all = RHS_GLOBAL(load_factors)(at.address, SPREAD / 2);
    lines->scales = PART(spread, all.scales, at.phase / LANE_DEPTH);
    lines->offsets = PART(spread, all.minimums, at.phase / LANE_DEPTH);
#endif
  }
  transpose_lines(lines->words, codes);
}

INLINE void tile_load(const worker *self, tile_fragments *fragments, stage_pair from, uint step,
                      bool guarded) {
  const place mine = partition_origin(self);
  const uint lane_k = partition_first_k(self) + self->lane * LANE_DEPTH;
  const place lhs = lhs_place(mine.row, lane_k), rhs = rhs_place(mine.col, lane_k);
  const uint k = step * TILE_K;
  UNROLL for (uint i = 0; i < PARTITION_M; i++)
    fragments->rows[i] = lhs_window_at(from.lhs, lhs, lhs_place(i, k));
  fragments->guarded = guarded;
  UNROLL for (uint j = 0; j < LANE_COLS; j++)
    load_codes(fragments->rhs + j, rhs_window_at(from.rhs, rhs, rhs_place(j, k)), guarded);
}

INLINE void tile_multiply(const worker *self, tile_sums *sums, tile_fragments *fragments) {
  UNROLL for (uint i = 0; i < PARTITION_M; i++) {
    scaled_lines row;
    load_span(&row, fragments->rows[i], fragments->guarded);
    UNROLL for (uint j = 0; j < LANE_COLS; j++) {
      const scaled_lines *lhs = &row, *rhs = fragments->rhs + j;
      const spread products =
          CONVERT(float, SPREAD)(dot_lines(rhs->words, lhs->words, RHS_GLOBAL(CODE_BITS)));
      // A format has a zero, which comes off exactly, or else a minimum.
      const spread weighted =
          RHS_GLOBAL(ZERO)
              ? MULTIPLY_ADD(lhs->offsets, (spread)-RHS_GLOBAL(ZERO), products) * rhs->scales
              : MULTIPLY_ADD(lhs->offsets, rhs->offsets, products * rhs->scales);
      sums->running[i][j] = MULTIPLY_ADD(weighted, lhs->scales, sums->running[i][j]);
    }
  }
}
