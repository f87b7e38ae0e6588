// Reads a buffer once and sums it. A work-group takes one run of it, and its units walk that run
// side by side, four lines at a time.
kernel void stream(global const uint4 *lines, uint lines_per_unit, global uint *sums) {
  const size_t units = get_local_size(0);
  lines += get_group_id(0) * units * lines_per_unit + get_local_id(0);
  const size_t quarter = units * (lines_per_unit / 4);
  uint4 sum = 0;
  for (size_t nth = 0; nth < quarter; nth += units) {
    sum += lines[nth] + lines[nth + quarter] + lines[nth + 2 * quarter] + lines[nth + 3 * quarter];
  }
  sums[get_global_id(0)] = sum.x + sum.y + sum.z + sum.w;
}
