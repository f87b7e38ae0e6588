// The second launch of a split k: adds up the parts of each block in a fixed order, and writes it.
// `reduce_ways` units share each run, so that a small block with many parts is not one long chain.
kernel __attribute__((reqd_work_group_size(REDUCE_UNITS, 1, 1))) void REDUCE(PARAMETERS) {
  local sum_run shares[REDUCE_UNITS];
  const worker self = {&sizes, alpha, beta, out, INPUTS, workspace, 0, 0, 0, 0, 0};
  const uint unit = get_local_id(0), block = get_group_id(1);
  const uint width = REDUCE_UNITS / sizes.reduce_ways, way = unit / width;
  const uint row_runs = (min(sizes.n, sizes.block_n) + SUM_RUN - 1) / SUM_RUN;
  const uint nth = get_group_id(0) * width + unit % width;
  const place at = place_at(nth / row_runs, nth % row_runs * SUM_RUN);
  const job work = block_job(&self, sizes.whole_blocks + block, 0, sizes.k);
  const output run = move_output(open_output(&self, work.out), at);
  const bool exists = sizes.jobs > 0 && run.rows_left > 0 && run.cols_left > 0;

  global const uchar *parts = (global uchar *)partial_sums(&self, block * sizes.parts, at);
  sum_run total = 0;
  for (uint first = way; exists && first < sizes.parts; first += 8 * sizes.reduce_ways) {
    sum_run loaded[8];
    UNROLL_ON_GPU for (uint i = 0; i < 8; i++) {
      const uint part = first + i * sizes.reduce_ways;
      loaded[i] = 0;
      if (part < sizes.parts)
        loaded[i] = *(global const sum_run *)(parts + (ulong)part * PARTIAL_BYTES);
    }
    UNROLL_ON_GPU for (uint i = 0; i < 8; i++) total += loaded[i];
  }
  shares[unit] = total;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (!exists || way > 0) return;
  for (uint other = 1; other < sizes.reduce_ways; other++) total += shares[unit + other * width];
#if MENDS_INTEGERS
  const region mine = {work.out.matrix, place_add(work.out.at, at),
                       {1, min(run.cols_left, SUM_RUN)}};
  if (!sums_are_sound(&self, mine)) {
    write_plainly(&self, mine, 0, 1);
    return;
  }
#endif
  store_run(run, finish_run(&self, run, total, beta != 0, true), true);
}
