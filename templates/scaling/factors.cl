// What goes with each sum of a run, on this operand's side.

// The element behind the run's ith sum, as a place in the stage.
INLINE place operand_place_of_sum(const worker *self, uint run, uint i, uint k) {
  const place at = block_place_of_run(self, run);
  return operand_place(OPERAND_IS_LHS ? at.row : at.col + i, k);
}

// Runs that share a scale ask for the same place, so that the compiler loads it once.
INLINE place operand_place_of_scale(const worker *self, uint run, uint i, uint k) {
#if OPERAND_SCALE_SPAN > 1
  const uint within = slice_of(tile_place_of_run(run), !OPERAND_IS_LHS);
  return operand_place(slice_of(partition_origin(self), !OPERAND_IS_LHS) +
                           within / OPERAND_SCALE_SPAN * OPERAND_SCALE_SPAN, k);
#else
  return operand_place_of_sum(self, run, i, k);
#endif
}

// Past an edge this gives the last place before it: such sums are dropped, and such codes are zero.
INLINE place operand_place_in_matrix(const worker *self, region part, place at) {
  const bool is_rhs = !OPERAND_IS_LHS;
  const uint outer = min(slice_of(at, is_rhs), slice_of(part.size, is_rhs) - 1);
  return operand_place(slice_of(part.at, is_rhs) + outer,
                       min(along_of(part.at, is_rhs) + along_of(at, is_rhs), self->sizes->k - 1));
}

INLINE sum_run operand_run_scales(const worker *self, region part, operand_stage stage, uint run,
    uint k) {
  sum_run scales = 1;
#if OPERAND_SUMS_TAKE_SCALES && !OPERAND_SCALES_AT_END
  UNROLL for (uint i = 0; i < SUM_RUN; i++) {
    const place at = operand_place_of_scale(self, run, i, k);
#if OPERAND_KEEPS_BLOCKS && OPERAND_LEAVES_BLOCK_SCALES
    PART(float, scales, i) =
        OPERAND_BLOCKS(scale)(operand_address(stage, operand_in_bytes(at), place_at(0, 0)));
#elif OPERAND_IS_LHS && QUADS_SHARE_SCALES
    // The four lanes that hold a row each load its scale for another group.
    const place mine = place_at(at.row, k - k % (4 * GROUP_K) + self->lane % 4 * GROUP_K);
    const float scale = operand_scale_at(self, part.matrix, operand_place_in_matrix(self, part, mine));
    PART(float, scales, i) = as_float(from_lane_of_quad(as_uint(scale), k / GROUP_K % 4));
#else
    PART(float, scales, i) =
        operand_scale_at(self, part.matrix, operand_place_in_matrix(self, part, at));
#endif
  }
#endif
  return scales;
}

INLINE sum_run operand_run_zero_points(const worker *self, region part, uint run, uint k) {
  sum_run zero_points = 0;
#if OPERAND_SUMS_TAKE_ZERO_POINTS || OPERAND_FRAGMENTS_TAKE_ZERO_POINTS
  UNROLL for (uint i = 0; i < SUM_RUN; i++) {
    const place at = operand_place_in_matrix(self, part, operand_place_of_scale(self, run, i, k));
    PART(float, zero_points, i) = operand_zero_point_at(self, part.matrix, at);
  }
#endif
  return zero_points;
}

// The elements themselves, read one by one.
INLINE sum_run operand_run_values(const worker *self, region part, operand_stage stage, uint run,
    uint k) {
  sum_run codes;
  UNROLL for (uint i = 0; i < SUM_RUN; i++) {
    const place at = operand_place_of_sum(self, run, i, k);
    const uint skew = along_of(at, OPERAND_STAGE_COL_MAJOR) % OPERAND_READ;
    const place start = place_add(at, place_in_slice(0, -skew, OPERAND_STAGE_COL_MAJOR));
    VECTOR(float, OPERAND_READ) line = CONVERT(float, OPERAND_READ)(
        OPERAND_READ_CODEC(decode)(operand_read_line(stage, start, place_at(0, 0), true)));
    PART(float, codes, i) = PART(float, line, skew);
  }
  return (codes - operand_run_zero_points(self, part, run, k)) *
         operand_run_scales(self, part, stage, run, k);
}
