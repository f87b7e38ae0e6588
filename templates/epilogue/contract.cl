// Epilogue: from a run of sums to a line of the output. Uses: writer tile dtype view schedule scaling
// ptx

#define HAS_BIAS 1
#define BIAS_PER_COL 1
#define HAS_ACTIVATION 1
#define RESULT_IS_F64 0
#define RESULTS_ARE_COARSE 1   // what an activation gives is rounded to 16 bits or fewer,
#define RESULTS_HAVE_8_BITS 1  // of which at most so many are significant
#define HAS_EPILOGUE_SOURCE 1  // the caller's function
#define HAS_ARGUMENTS 1        // of that function, after the column
#define HAS_ARRAYS 1           // among those
#define HAS_ALPHAS 1           // one for each product
#define HAS_BETAS 1
#define FACTOR_PARTS 1         // of those and of a row's bias: 2 for `finish_pairs`
#define MENDS_INTEGERS 1       // there are zero points, which may not suit sums in i32
#define SWAPPED 0              // the kernel's rows are the caller's columns
#define C_RUNS_ARE_CONTIGUOUS 1
#define C_RUNS_ARE_ALIGNED 0
#define C_IS_MATRIX 1  // here `c` also stands for such an array
#define C_IS_STAGED 0
#define BIAS_RUNS_ARE_CONTIGUOUS 1
#define BIAS_RUNS_ARE_ALIGNED 0

// Lists for `finish`: the arguments' types, a run of each array, and the ith element's arguments.
#define ARGUMENT_TYPES RESULT, uint
#define READ_ARRAYS c_read(self, run, count),
#define ARGUMENTS scalar_at(self, 0), batch_index_at(self, 1, run.matrix)

// Codecs of a run.
#define C(name) codec_##name
#define BIAS(name) codec_##name

// Writers call this. Without `guarded`, the whole run lies within the edges.
INLINE OUT(line) finish_run(
    const worker *self, output run, sum_run sums, bool reads_c, bool guarded);

// Before that, a tile in tf32 has those of its sums made again that are not finite,
INLINE void mend_sums(const worker *self, job work, tile_sums *sums);
// and where integer sums cannot be trusted, the output is made without them.
INLINE bool sums_are_sound(const worker *self, region out);
INLINE void write_plainly(const worker *self, region out, uint first, uint step);
INLINE float operand_reach(const worker *self, uint2 matrix, uint first, uint count);

#include "powers.cl"

// An activation defines:
INLINE VECTOR(RESULT, SUM_RUN) activate(VECTOR(RESULT, SUM_RUN) x);

// `input` reads each array that is added, with `c` or `bias` for `operand`.
INLINE VECTOR(RESULT, SUM_RUN) c_read_added(global const C(bits) *from, ulong step, int count);
INLINE VECTOR(RESULT, SUM_RUN) bias_read_added(
    global const BIAS(bits) *from, ulong step, int count);
INLINE VECTOR(RESULT, SUM_RUN) c_read(const worker *self, output run, int count);
INLINE RESULT scalar_at(const worker *self, uint nth);
INLINE uint batch_index_at(const worker *self, uint nth, uint2 product);
