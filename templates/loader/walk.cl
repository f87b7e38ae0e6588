// A walk says which line a unit moves in each of its tasks. Shared with the host, like every walk.
typedef struct {
  stage_shape stage;
  uint line;             // elements
  uint lines_col_major;  // lines run the way of global memory, whatever the stage's layout
  uint planes, plane_dim;
} walk_shape;

// A tile, by its place in the tiling's order, and a line within it.
typedef struct {
  uint tile, line;
  uint exists;  // 0 for a unit with nothing left to do in the last task
} walk_step;

INLINE uint lines_per_tile(walk_shape walk) {
  return walk.stage.tile_rows * walk.stage.tile_cols / walk.line;
}

INLINE uint lines_per_stage(walk_shape walk) {
  return walk.stage.rows * walk.stage.cols * lines_per_tile(walk);
}

// The nth of `count` lines, dealt to `units` units in turn. Even shares need no guard.
INLINE walk_step deal_line(walk_shape walk, uint nth, uint count, uint units) {
  const walk_step step = {nth / lines_per_tile(walk), nth % lines_per_tile(walk),
                          count % units == 0 || nth < count};
  return step;
}

// The first element of a line. A tile's lines count in the order of the stage's memory. Where that
// is across global memory they go in pairs, so that no memory transaction is half wasted.
INLINE place line_place(walk_shape walk, place tile, uint line) {
  const place size = place_in_slice(1, walk.line, walk.lines_col_major);
  const place lines = place_at(walk.stage.tile_rows / size.row, walk.stage.tile_cols / size.col);
  const uint length = along_of(lines, walk.stage.col_major);
  const bool transposes = walk.stage.col_major != walk.lines_col_major;
  const uint group = transposes && slice_of(lines, walk.stage.col_major) % 2 == 0 ? 2 : 1;
  const place nth = place_in_slice(line / group / length * group + line % group,
                                   line / group % length, walk.stage.col_major);
  return place_at(tile.row * walk.stage.tile_rows + nth.row * size.row,
                  tile.col * walk.stage.tile_cols + nth.col * size.col);
}
