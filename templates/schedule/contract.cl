// Schedule: which jobs there are, and who takes them. Nothing else knows of batches or of a split
// k. Uses: tile writer epilogue

#define PERSISTENT 1  // a work-group takes job after job
#define SPLITS_K 1
#define IS_GROUPED 0
#define GROUPS_ARE_COLUMNS 0  // the caller's rows, in a swapped kernel
#define GROUP_ROW_PARTS 1     // 2 if each of those is complex, and the kernel has two for it
#define IS_INDEXED 0
#define OPERAND_HAS_INDICES 1
#define OPERAND_COUNT_AT 0  // among the extras
#define PARTIAL_BYTES 16384  // that one part of a split block takes of the workspace
#define REDUCE_UNITS 64
#define REDUCE_SLICES 4  // that each of them takes, since finding its block costs more than a run

#include "job.cl"

// An order defines the place of the nth of a matrix's rows x cols blocks.
INLINE place schedule_block(uint nth, uint rows, uint cols, uint band);

// A kind of batch defines the regions of the nth block of all, over one range of k.
INLINE job block_job(const worker *self, uint block, uint k, uint depth);
// Where arrays on the device say what the products are, some have nothing to do.
INLINE job idle_job(const worker *self, uint k, uint depth);
// An indexed batch starts from a plain one's job, and has `index` for Lhs, Rhs and Out.
INLINE job product_job(const worker *self, uint block, uint k, uint depth);
INLINE bool operand_has_matrix(const worker *self, uint2 product);
INLINE bool out_has_matrix(const worker *self, uint2 product);
INLINE uint2 operand_matrix(const worker *self, uint2 product);
INLINE uint2 out_matrix(const worker *self, uint2 product);

// A way of cutting k defines the nth job, and how much of the workspace it keeps for itself.
INLINE job nth_job(const worker *self, uint nth);
INLINE ulong schedule_workspace_bytes(const worker *self);
INLINE global SUM *partial_sums(const worker *self, uint slot, place at);  // if it splits
#define partial_offset(at) 0  // from a part's first sum to the run at this place

// Pipelines see only this. Every unit of a work-group gets the same answer.
INLINE bool next_job(const worker *self, uint *rounds, job *work);
// `if` where there is only one job: out of a loop, compilers hoist what then takes up registers.
#define WHILE_JOBS while
