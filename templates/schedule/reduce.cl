// The second launch of a split k: adds up the parts of each block in a fixed order, and writes it.
// `reduce_ways` units share the runs of a few rows, so that many parts are not one long chain.
kernel __attribute__((reqd_work_group_size(REDUCE_UNITS, 1, 1))) void REDUCE(PARAMETERS) {
  local sum_run shares[REDUCE_ROWS][REDUCE_UNITS];
  const worker self = {&sizes, alpha, beta, out, INPUTS, workspace, 0, 0, 0, 0, 0};
  const uint unit = get_local_id(0), block = get_group_id(1), ways = sizes.reduce_ways;
  const uint width = REDUCE_UNITS / ways, nth = get_group_id(0) * width + unit % width;
  const uint row_runs = (min(sizes.n, sizes.block_n) + SUM_RUN - 1) / SUM_RUN;
  const place at = place_at(nth / row_runs * REDUCE_ROWS, nth % row_runs * SUM_RUN);
  const job work = block_job(&self, sizes.whole_blocks + block, 0, sizes.k);
  const output corner = move_output(open_output(&self, work.out), at);
  const int rows = sizes.jobs > 0 && corner.cols_left > 0 ? corner.rows_left : 0;

  sum_run totals[REDUCE_ROWS] = {0};
  NO_UNROLL for (uint part = unit / width; rows > 0 && part < sizes.parts; part += 2 * ways) {
    global const SUM *first = partial_sums(&self, block * sizes.parts + part, at);
    const ulong next = part + ways < sizes.parts ? ways * (ulong)(PARTIAL_BYTES / sizeof(SUM)) : 0;
    UNROLL_ON_GPU for (int row = 0; row < REDUCE_ROWS; row++) {
      global const SUM *from = first + min(row, rows - 1) * STAGE_N;
      const sum_run second = *(global const sum_run *)(from + next);
      totals[row] += *(global const sum_run *)from + (next ? second : (sum_run)0);
    }
  }
  UNROLL_ON_GPU for (int row = 0; row < REDUCE_ROWS; row++) shares[row][unit] = totals[row];
  barrier(CLK_LOCAL_MEM_FENCE);
  NO_UNROLL for (int row = unit / width; row < min(rows, REDUCE_ROWS); row += ways) {
    const output run = move_output(corner, place_at(row, 0));
    sum_run total = 0;
    NO_UNROLL for (uint way = 0; way < ways; way++)
      total += shares[row][unit % width + way * width];
#if MENDS_INTEGERS
    const region mine = {work.out.matrix, place_add(work.out.at, place_at(at.row + row, at.col)),
                         {1, min(run.cols_left, SUM_RUN)}};
    if (!sums_are_sound(&self, mine)) {
      write_plainly(&self, mine, 0, 1);
      continue;
    }
#endif
    store_run(run, finish_run(&self, run, parked(total), beta != 0, true), true);
  }
}
