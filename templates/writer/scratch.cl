// A plane gathers a patch in local memory, in the output's layout.
INLINE local OUT(bits) *patch_address(local uchar *scratch, place at) {
  const uint offset = slice_of(at, OUT_COL_MAJOR) * PATCH_PITCH +
                      along_of(at, OUT_COL_MAJOR) * (uint)sizeof(OUT(bits));
  return (local OUT(bits) *)(scratch + swizzle(offset, PATCH_SWIZZLE));
}

#if GATHERS_QUARTERS
// One instruction stores four runs of each lane.
INLINE void gather_patch(const worker *self, local uchar *scratch, const OUT(line) *lines) {
  UNROLL for (uint nth = 0; nth < PATCH_RUNS; nth += 4) {
    const place quarter = place_add(tile_run_place(nth), tile_run_place(self->lane / 8));
    const place at = place_add(quarter, place_in_slice(self->lane % 8, 0, OUT_COL_MAJOR));
    const uint4 words = (uint4)(as_uint(lines[nth]), as_uint(lines[nth + 1]),
                                as_uint(lines[nth + 2]), as_uint(lines[nth + 3]));
#if OUT_COL_MAJOR
    STORE_QUARTERS(".trans", words, shared_address((local uchar *)patch_address(scratch, at)));
#else
    STORE_QUARTERS("", words, shared_address((local uchar *)patch_address(scratch, at)));
#endif
  }
}
#else
INLINE void gather_patch(const worker *self, local uchar *scratch, const OUT(line) *lines) {
  UNROLL_ON_GPU for (uint nth = 0; nth < PATCH_RUNS; nth++) {
    const place at = place_add(tile_lane_place(self), tile_run_place(nth));
    OUT(line) line = lines[nth];
    if (!OUT_COL_MAJOR && sizeof line <= 16) {
      *(local OUT(line) *)patch_address(scratch, at) = line;
    } else {
      UNROLL_ON_GPU for (uint i = 0; i < SUM_RUN; i++)
        *patch_address(scratch, place_at(at.row, at.col + i)) = PART(OUT(bits), line, i);
    }
  }
}
#endif
