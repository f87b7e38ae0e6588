// Grouped: the blocks of one group of rows after another. The host counts as many jobs as there
// can be, and those past the last group are idle.
INLINE job block_job(const worker *self, uint block, uint k, uint depth) {
  const problem *sizes = self->sizes;
#if TILE_MINDS_EDGES
  const place step = {sizes->block_m, sizes->block_n};
#else
  const place step = {STAGE_M, STAGE_N};
#endif
  const place whole = {sizes->m, sizes->n};
  const uint height = slice_of(step, GROUPS_ARE_COLUMNS), width = along_of(step, GROUPS_ARE_COLUMNS);
  const uint length = along_of(whole, GROUPS_ARE_COLUMNS), across = (length + width - 1) / width;
  const uint groups = sizes->jobs > 0 ? sizes->outer_batches : 0;
  uint group = 0, first = 0, end = 0, down = 0;
#if RESUMES_SEARCH
  const uint wanted = block;
  if (self->mark && self->mark->block <= block) {
    group = self->mark->group;
    first = self->mark->row;
    block -= self->mark->block;
  }
#endif
  NO_UNROLL for (; group < groups; group++, first = end) {
    const int given = ((global const int *)self->ends)[matrix_offset(sizes->ends, (uint2)(group, 0))];
    end = GROUP_ROW_PARTS * clamp(given, (int)first / GROUP_ROW_PARTS,
                                  (int)slice_of(whole, GROUPS_ARE_COLUMNS) / GROUP_ROW_PARTS);
    down = (end - first + height - 1) / height;
    if (block < down * across) break;
    block -= down * across;
  }
#if RESUMES_SEARCH
  if (self->mark) *self->mark = (group_mark){group, first, wanted - block};
#endif
  if (group == groups) return idle_job(self, k, depth);
  const place blocks = place_in_slice(down, across, GROUPS_ARE_COLUMNS);
  const place nth = schedule_block(block, blocks.row, blocks.col, sizes->band);
  const place at = place_add(place_in_slice(first, 0, GROUPS_ARE_COLUMNS),
                             place_at(nth.row * step.row, nth.col * step.col));
  const place last = place_in_slice(end, length, GROUPS_ARE_COLUMNS);
  const place size = {min(last.row - at.row, step.row), min(last.col - at.col, step.col)};
  const uint2 matrix = (uint2)(group, 0);
  return (job){{matrix, {at.row, k}, {size.row, depth}},
               {matrix, {k, at.col}, {depth, size.col}},
               {matrix, at, size}};
}
