// Cyclic: unit u takes lines u, u + units, and so on. Over the stage's own tiles that is the order
// of the stage; over one tile as large as the stage it is the order of global memory.
INLINE uint cyclic_task_count(walk_shape walk) {
  const uint units = walk.planes * walk.plane_dim;
  return (lines_per_stage(walk) + units - 1) / units;
}

INLINE walk_step cyclic_step(walk_shape walk, uint unit, uint task) {
  const uint units = walk.planes * walk.plane_dim;
  return deal_line(walk, unit + task * units, lines_per_stage(walk), units);
}
