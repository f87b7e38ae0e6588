// Ordered: a plane takes its own group of an ordered tiling, the tiles that it will multiply.
INLINE uint ordered_task_count(walk_shape walk) {
  return (lines_per_stage(walk) / walk.planes + walk.plane_dim - 1) / walk.plane_dim;
}

INLINE walk_step ordered_step(walk_shape walk, uint unit, uint task) {
  walk_step step = deal_line(walk, unit % walk.plane_dim + task * walk.plane_dim,
                             lines_per_stage(walk) / walk.planes, walk.plane_dim);
  step.tile += unit / walk.plane_dim * (walk.stage.rows * walk.stage.cols / walk.planes);
  return step;
}
