// A plane gathers a patch in local memory, in the output's layout.
#define PATCH_SLICES (OUT_COL_MAJOR ? PATCH_N : PATCH_M)
#define PATCH_LENGTH (OUT_COL_MAJOR ? PATCH_M : PATCH_N)

INLINE local OUT(bits) *patch_address(local uchar *scratch, place at) {
  const uint offset = slice_of(at, OUT_COL_MAJOR) * PATCH_PITCH + along_of(at, OUT_COL_MAJOR) * (uint)sizeof(OUT(bits));
  return (local OUT(bits) *)(scratch + swizzle(offset, PATCH_SWIZZLE));
}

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
