// Partitions along k have each multiplied a share of every stage. The first takes the sums of the
// others, in order, through the local memory that the stages no longer need.
#if FIRST_LOAD_UNIT
#define partitions_barrier() MEET("sync", 3, FIRST_LOAD_UNIT)
#else
#define partitions_barrier group_barrier
#endif
INLINE void add_partitions(const worker *self, job *work, tile_sums *sums) {
  enum { RUNS = UNIT_SUMS / SUM_RUN, UNITS = BLOCK_PLANES * PLANE_DIM };
  local sum_run *shares = (local sum_run *)self->memory + self->unit % UNITS;
  const uint own = self->plane / BLOCK_PLANES;
  partitions_barrier();
  if (own > 0) {
    UNROLL_ON_GPU for (uint nth = 0; nth < RUNS; nth++)
      shares[((own - 1) * RUNS + nth) * UNITS] = parked(tile_run(sums, nth));
    work->out.size.row = 0;
  }
  partitions_barrier();
  if (own == 0) {
    UNROLL_ON_GPU for (uint nth = 0; nth < (PARTITIONS_K - 1) * RUNS; nth++)
      tile_set_run(sums, nth % RUNS, tile_run(sums, nth % RUNS) + parked(shares[nth * UNITS]));
  }
#if PERSISTENT || ON_CPU
  partitions_barrier();
#endif
}
