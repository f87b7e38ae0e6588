// Where the nth of all of a lane's runs lies in the work-group's block.
INLINE place block_place_of_run(const worker *self, uint nth) {
  const uint in_row = UNIT_SUMS / SUM_RUN / TILES_M;
  const uint row =
      nth / in_row * TILE_M + self->plane % PARTITION_PLANES * (TILE_M / PARTITION_PLANES);
  return place_add(place_add(partition_origin(self), tile_lane_place(self)),
                   place_add(place_at(row, 0), tile_run_place(nth % in_row)));
}
