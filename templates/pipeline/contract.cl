// Pipeline: the order of loads and multiplies. It takes jobs from the schedule, and leaves all
// waiting to the synchronisation slot. Uses: schedule view reader loader transfer sync tile writer
// plane scaling

#define LOOKS_AHEAD 1  // a step's fragments load during the step before

#include "cursor.cl"
#include "load.cl"

// A variant defines either this, and `each_job` does the rest,
INLINE void multiply_job(const worker *self, job work, tile_sums *sums, ring_slot *slot);
// or this.
INLINE void run_pipeline(const worker *self);
