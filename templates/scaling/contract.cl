// Scaling: where scales meet the products. A narrow stage holds codes exactly, but not codes times
// scales, so a matrix tile multiplies the codes, and their sums are scaled in f32.
// Uses: view reader tile schedule dtype ptx

#define SCALES_IN_GROUPS 1  // they change along k, so the tile takes a group of k at a time
#define GROUP_K 16
#define ONES 1006648320     // two of them, in the stage's type
#define QUADS_SHARE_SCALES 0  // of Lhs, since a load takes as long as it has rows
#define PREFETCHES_SCALES 1   // of Lhs, for a whole job
#define OPERAND_SUMS_TAKE_SCALES 1
#define OPERAND_SCALES_AT_END 0          // and that is in the epilogue
#define OPERAND_SCALE_SPAN 1             // whole tiles' rows or columns that share one; or 16
#define OPERAND_LEAVES_BLOCK_SCALES 0    // those are in its blocks
#define OPERAND_SUMS_TAKE_ZERO_POINTS 1  // as well, since the stage could not hold the differences
#define OPERAND_FRAGMENTS_TAKE_ZERO_POINTS 0  // or it could, and lanes subtract them as they fetch

// A variant defines what pipelines call in place of the tile's own function.
INLINE void multiply_stages(const worker *self, tile_sums *sums, stage_pair from);

// `prefetch` gives pipelines this, for the Lhs of a job.
INLINE void prefetch_scales(const worker *self, region part);

// `at_end` gives the epilogue the scales of the run at this place in a matrix of the output.
INLINE VECTOR(RESULT, SUM_RUN) operand_end_scales(const worker *self, uint2 matrix, place run);

// `factors` gives variants the scales and zero points of a lane's nth run, so far into the stage.
INLINE place operand_place_in_matrix(const worker *self, region part, place at);
INLINE sum_run operand_run_scales(const worker *self, region part, operand_stage stage, uint run,
    uint k);
INLINE sum_run operand_run_zero_points(const worker *self, region part, uint run, uint k);
INLINE sum_run operand_run_values(const worker *self, region part, operand_stage stage, uint run,
    uint k);
