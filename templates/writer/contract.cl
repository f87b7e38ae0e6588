// Writer: how a plane's finished runs reach global memory, patch by patch.
// Uses: schedule tile epilogue plane tiling ptx dtype scaling

#define OUT(name) codec_##name  // of a run
#define OUT_STORAGE float
#define OUT_COL_MAJOR 0
#define OUT_RUNS_ARE_ALIGNED 0
#define OUTPUT_KNOWS_PLACE 1
#define WRITER_MINDS_EDGES 0  // it skips the patches past them
#define UNROLL_PATCHES UNROLL_ON_GPU
#define ROLLS_PATCHES 0  // one copy of a long epilogue serves them all,
#define UNROLLS_WHOLE_BLOCKS 0  // but for those of a whole block that reads no C
#define SEPARATES_BETA 1  // with a copy of the code for each case
#define ALWAYS_GUARDS_C 0  // as one more copy of a long epilogue would spill
#define TOUCHES_BIAS 1  // if there is one
#define PATCH_M 16
#define PATCH_N 16
#define PATCH_RUNS 4  // of each lane

// For a patch that is gathered in local memory.
#define WRITER_AT 0
#define PATCH_SLICES 16
#define PATCH_LENGTH 16
#define PATCH_PITCH 80  // bytes
#define PATCH_SWIZZLE 0
#define PATCH_LINE 4  // elements that a lane stores at once
#define PATCH_BYTES 1280
#define PATCH_BUFFERS 2  // of each plane
#define GATHERS_QUARTERS 0
#define OUT_USES_ENGINE 1
#define OUT_BOX ((box_shape){2, 0, 4, 1, 16, 16, 0, 0, 0})

// For a matrix of the caller's epilogue that waits in local memory.
#define STAGES_ARRAY 1
#define STAGED_ARRAY c  // its name among the inputs
#define ARRAY_STAGE_AT 0
#define ARRAY_STAGE_PITCH 272  // bytes
#define ARRAY_ELEMENT_BYTES 4

#include "output.cl"
#include "array_stage.cl"
#include "scratch.cl"

// A variant stores a patch, of which each lane has PATCH_RUNS lines, and writes nothing past the
// edges. Every lane has by then read its C.
INLINE void store_patch(const worker *self, output patch, const OUT(line) *lines, uint nth_patch);
INLINE void writer_finish(void);  // after the last job
// One that uses the copy engine has one plane set it up, before any other writes.
INLINE void writer_prepare(const worker *self);

// `job` gives pipelines this.
INLINE void write_job(const worker *self, job work, tile_sums *sums);
// One that has nothing else to run while it writes may first have the bias on its way.
INLINE uint touch_bias(const worker *self, job work);
INLINE void await_bias(uint touched);
