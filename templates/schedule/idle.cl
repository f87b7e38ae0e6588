// A job for which the device's arrays have no work. It writes nothing. Teams keep step through k,
// so theirs multiply the first block all the same.
INLINE job idle_job(const worker *self, uint k, uint depth) {
  const problem *sizes = self->sizes;
  const place size = {min(sizes->m, sizes->block_m), min(sizes->n, sizes->block_n)};
  if (TEAMS == 1) k = depth = 0;
  return (job){{(uint2)0, {0, k}, {size.row, depth}},
               {(uint2)0, {k, 0}, {depth, size.col}},
               {(uint2)0, {0, 0}, {0, size.col}}};
}
