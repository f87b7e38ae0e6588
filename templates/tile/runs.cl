// Where the nth of all of the first lane's runs lies in its partition.
INLINE place tile_place_of_run(uint nth) {
  const uint in_row = UNIT_SUMS / SUM_RUN / TILES_M;
  return place_add(place_at(nth / in_row * TILE_M, 0), tile_run_place(nth % in_row));
}

// Where this lane's lies in the work-group's block.
INLINE place block_place_of_run(const worker *self, uint nth) {
  return place_add(place_add(plane_origin(self), tile_lane_place(self)), tile_place_of_run(nth));
}
