// Tilewise: plane p takes tiles p, p + planes, and so on, and its lanes share their lines.
INLINE uint tilewise_task_count(walk_shape walk) {
  return (lines_per_stage(walk) / walk.planes + walk.plane_dim - 1) / walk.plane_dim;
}

INLINE walk_step tilewise_step(walk_shape walk, uint unit, uint task) {
  walk_step step = deal_line(walk, unit % walk.plane_dim + task * walk.plane_dim,
                             lines_per_stage(walk) / walk.planes, walk.plane_dim);
  step.tile = unit / walk.plane_dim + step.tile * walk.planes;
  return step;
}
