INLINE void run_pipeline(const worker *self) {
  ring_slot slot = {0, 0};
  job work;
  uint rounds = 0;
  WHILE_JOBS (next_job(self, &rounds, &work)) {
    tile_sums sums;
    tile_begin(&sums);
    multiply_job(self, work, &sums, &slot);
#if PERSISTENT
    // The next job must not load over this one's stages.
    group_barrier();
#else
    cpu_barrier();
#endif
    write_job(self, work, &sums);
    cpu_barrier();
  }
  writer_finish();
}
