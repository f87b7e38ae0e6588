// The second launch of a split k: adds up the parts of each block in a fixed order, and writes it.
// `reduce_ways` units share the runs of a few slices, so that many parts are not one long chain.
#if OUT_COL_MAJOR
// A slice is then a column of runs, so that neighbouring units still store side by side.
#define run_place(slice, nth) place_at(nth, (slice) * SUM_RUN)
#else
#define run_place(slice, nth) place_at(slice, (nth) * SUM_RUN)
#endif
kernel __attribute__((reqd_work_group_size(REDUCE_UNITS, 1, 1))) void REDUCE(PARAMETERS) {
  local sum_run shares[REDUCE_SLICES][REDUCE_UNITS];
  const worker self = {&sizes, alpha, beta, out, INPUTS, workspace, 0, 0, 0, 0, 0};
  const uint unit = get_local_id(0), block = get_group_id(1), ways = sizes.reduce_ways;
  const uint width = REDUCE_UNITS / ways, nth = get_group_id(0) * width + unit % width;
#if OUT_COL_MAJOR
  const uint slice_runs = min(sizes.m, sizes.block_m);
#else
  const uint slice_runs = (min(sizes.n, sizes.block_n) + SUM_RUN - 1) / SUM_RUN;
#endif
  const place at = run_place(nth / slice_runs * REDUCE_SLICES, nth % slice_runs);
  const job work = block_job(&self, sizes.whole_blocks + block, 0, sizes.k);
  const output corner = move_output(open_output(&self, work.out), at);
#if OUT_COL_MAJOR
  const int slices = sizes.jobs > 0 && corner.rows_left > 0 ? (corner.cols_left + SUM_RUN - 1) / SUM_RUN : 0;
#else
  const int slices = sizes.jobs > 0 && corner.cols_left > 0 ? corner.rows_left : 0;
#endif

  sum_run totals[REDUCE_SLICES] = {0};
  NO_UNROLL for (uint part = unit / width; slices > 0 && part < sizes.parts; part += 2 * ways) {
    global const SUM *first = partial_sums(&self, block * sizes.parts + part, at);
    const ulong next = part + ways < sizes.parts ? ways * (ulong)(PARTIAL_BYTES / sizeof(SUM)) : 0;
    UNROLL_ON_GPU for (int slice = 0; slice < REDUCE_SLICES; slice++) {
      global const SUM *from = first + partial_offset(run_place(min(slice, slices - 1), 0));
      const sum_run second = *(global const sum_run *)(from + next);
      totals[slice] += *(global const sum_run *)from + (next ? second : (sum_run)0);
    }
  }
  UNROLL_ON_GPU for (int slice = 0; slice < REDUCE_SLICES; slice++) shares[slice][unit] = totals[slice];
  barrier(CLK_LOCAL_MEM_FENCE);
  NO_UNROLL for (int slice = unit / width; slice < min(slices, REDUCE_SLICES); slice += ways) {
    const output run = move_output(corner, run_place(slice, 0));
    sum_run total = 0;
    NO_UNROLL for (uint way = 0; way < ways; way++) total += shares[slice][unit % width + way * width];
#if MENDS_INTEGERS
    const region mine = {work.out.matrix, place_add(work.out.at, place_add(at, run_place(slice, 0))),
                         {1, min(run.cols_left, SUM_RUN)}};
    if (!sums_are_sound(&self, mine)) {
      write_plainly(&self, mine, 0, 1);
      continue;
    }
#endif
    store_run(run, finish_run(&self, run, parked(total), beta != 0, true), true);
  }
}
