// Whole: a job is a block over all of k.
INLINE job nth_job(const worker *self, uint nth) { return block_job(self, nth, 0, self->sizes->k); }
INLINE ulong schedule_workspace_bytes(const worker *self) { return 0; }
