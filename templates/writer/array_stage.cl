// A matrix that the caller's epilogue takes comes into local memory during the multiplies. Lanes that
// read it afterwards in place would wait for memory, and for the cache's ports, which the multiplies
// of others fill. Each plane copies its own rows, so no other waits for it.
#if STAGES_ARRAY
INLINE local uchar *staged_element(const worker *self, place at) {
  const uint row = self->plane / BLOCK_PLANES * STAGE_M + at.row;
  return self->memory + ARRAY_STAGE_AT + row * ARRAY_STAGE_PITCH + at.col * ARRAY_ELEMENT_BYTES;
}

INLINE void stage_array(const worker *self, region part) {
  enum { LINE = 16 / ARRAY_ELEMENT_BYTES, LINES = PARTITION_N / LINE };
  const strides array = self->sizes->STAGED_ARRAY;
  const place origin = plane_origin(self);
  const ulong corner = matrix_offset(array, part.matrix) + part.at.row * array.pitch + part.at.col;
  UNROLL for (uint task = 0; task < TILES_M * PATCH_M * LINES / PLANE_DIM; task++) {
    const uint nth = task * PLANE_DIM + self->lane, row = nth / LINES;
    const place at =
        place_add(origin, place_at(row / PATCH_M * TILE_M + row % PATCH_M, nth % LINES * LINE));
    const uint count = at.row < part.size.row ? min(sub_sat(part.size.col, at.col), (uint)LINE) : 0;
    copy_16_bytes(shared_address(staged_element(self, at)),
                  self->STAGED_ARRAY + (corner + at.row * array.pitch + at.col) * ARRAY_ELEMENT_BYTES,
                  count * ARRAY_ELEMENT_BYTES);
  }
}

// Before a plane writes the output from this place in its block on.
INLINE void await_array(const worker *self, output *view, place at) {
  await_copies();
  plane_barrier();
  view->is_staged = true;
  view->staged = staged_element(self, at);
}
#else
INLINE void stage_array(const worker *self, region part) {}
INLINE void await_array(const worker *self, output *view, place at) {}
#endif
