INLINE void run_pipeline(const worker *self) {
  ring_slot slot = {0, 0};
  job work;
  FOR_EACH_JOB(self, work) {
    tile_sums sums;
    tile_begin(&sums);
    multiply_job(self, work, &sums, &slot);
    // The next job must not load over this one's stages. PoCL also needs code that diverges to lie
    // between two barriers, or it sends every unit the way of the first.
    if (PERSISTENT || ON_CPU) group_barrier();
    if (LOAD_PLANES == 0 || self->plane < PLANES) write_job(self, work, &sums);
    if (ON_CPU) group_barrier();
  }
  writer_finish();
}
