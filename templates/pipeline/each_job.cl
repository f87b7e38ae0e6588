INLINE void run_pipeline(const worker *self) {
  ring_slot slot = {0, 0};
  job work;
  FOR_EACH_JOB(self, work) {
    tile_sums sums;
    tile_begin(&sums);
    multiply_job(self, work, &sums, &slot);
    if (LOAD_PLANES == 0 || self->plane < PLANES) write_job(self, work, &sums);
  }
  writer_finish();
}
