INLINE void run_pipeline(const worker *self) {
  ring_slot slot = {0, 0};
  job work;
  FOR_EACH_JOB(self, work) {
    tile_sums sums;
    tile_begin(&sums);
    multiply_job(self, work, &sums, &slot);
    // The next job must not load over this one's stages.
    if (PERSISTENT)
      group_barrier();
    else
      cpu_barrier();
    if (LOAD_PLANES == 0 || self->plane < PLANES) write_job(self, work, &sums);
    cpu_barrier();
  }
  writer_finish();
}
