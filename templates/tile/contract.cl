// Tile: how a plane multiplies its partition of the stages. It never learns how they were loaded.
// Uses: reader view plane ptx dtype scaling transfer schedule

#define TILE_M 16  // or 1
#define TILE_N 16
#define TILE_K 16
#define PARTITION_M 32
#define PARTITION_N 32
#define PARTITION_K 16
#define PARTITIONS_K 1      // or 2
#define PARTITION_PLANES 1  // that share a partition; or 4
#define LANES_N 4           // that share a tile's columns, where the config chooses; or 32
#define TILE_STEPS 2        // to a stage
#define UNIT_SUMS 32
#define SUM_RUN 4         // a run is so many neighbouring sums of one row
#define PARKS_IN_PAIRS 0  // a run of four waits in memory with its neighbours exchanged
#define WRITING_LANES 32  // the first so many of a plane end up with its sums; or 4
#define EXCHANGE_AT 0     // local memory through which lanes see each other's registers
#define TILE_MINDS_EDGES 1
#define TILE_IS_ASYNC 0   // it goes on reading a buffer after its multiply returns
#define PROMOTES_SUMS 0   // the instruction starts afresh, and f32 additions take its sums on
#define MATRIX_SUM float  // the type of the instruction's own
#define MATRIX_SUM_IS_INTEGER 0
#define ROUNDS_TO_TF32 0
#define SPLITS_TO_TF32 0  // a buffer has a second half, with the low parts

#include "partition.cl"

// A variant defines a unit's sums, and these, in the order in which they are called.
typedef struct {
  sum_run runs[UNIT_SUMS / SUM_RUN];       // only beside `in_registers`
  spread running[PARTITION_M][LANE_COLS];  // only beside `shared_k`
} tile_sums;
INLINE void tile_prepare(worker *self);  // once; `synchronous` gives this and the two that wait
INLINE void tile_begin(tile_sums *sums);
INLINE void tile_see_stores(void);  // after ordinary stores into a stage, or before reading them
INLINE void tile_multiply_stages(const worker *self, tile_sums *sums, stage_pair from);
INLINE void tile_wait_for_earlier(void);  // for all multiplies but the last; only if TILE_IS_ASYNC
INLINE void tile_wait(tile_sums *sums);
INLINE void tile_finish(const worker *self, tile_sums *sums);

// For scales in groups of k: multiplies one group afresh, into so many of the runs. Pieces come in
// order, and may keep what they share in `sums`.
#define PIECE_RUNS 4
INLINE void tile_multiply_piece(const worker *self, tile_sums *sums, sum_run *runs, stage_pair from, uint piece);

// A writer sees only runs. They count along a row of tiles, and the nth lies at the lane's place
// plus its own.
INLINE sum_run tile_run(const tile_sums *sums, uint nth);
INLINE place tile_lane_place(const worker *self);
INLINE place tile_run_place(uint nth);
// A tile that minds the edges may leave work until the writer comes to a tile, in reading order.
// This does that work, and leaves the result in the first runs.
INLINE void tile_finish_at(tile_sums *sums, place at);
// Scales, mending and a rolled writer change the runs of a tile that holds them in registers.
INLINE void tile_set_run(tile_sums *sums, uint nth, sum_run run);
#include "runs.cl"
// `along_k` leaves all of the sums with one partition, and nothing to write to the others.
INLINE void add_partitions(const worker *self, job *work, tile_sums *sums);

// A tile that works in steps defines these, and `in_steps` gives it the two that multiply.
typedef struct {
  uint opaque;
} tile_fragments;
INLINE void tile_load(const worker *self, tile_fragments *fragments, stage_pair from, uint step,
                      bool guarded);
INLINE void tile_multiply(const worker *self, tile_sums *sums, tile_fragments *fragments);

// `matrix` is the tile for any instruction that one plane runs, which needs three fragments.
#define OPERAND_WORD uint  // holds one run along k
#define MULTIPLIES_BF16 0
// Its layout says which elements a lane holds.
#define OPERAND_WORDS 4
INLINE place matrix_operand_place(uint lane, uint word);
INLINE place matrix_sum_place(uint lane, uint run);
// Its holders say which lane (x) holds an element, and where (y). The emulation uses them, so write
// them from the vendor's description, and not from the layout.
INLINE uint2 matrix_lhs_holder(uint row, uint k, uint asking_lane);
INLINE uint2 matrix_rhs_holder(uint k, uint col, uint asking_lane);
INLINE place matrix_sum_meaning(uint lane, uint nth);
// The third is the instruction itself.
INLINE void matrix_multiply(const worker *self, VECTOR(MATRIX_SUM, SUM_RUN) *sums,
                            const LHS_WORD *lhs, const RHS_WORD *rhs);
// `matrix_words` or `matrix_quarters` loads what the layout says.
INLINE void operand_load_fragment(const worker *self, OPERAND_WORD *words, operand_stage stage,
    uint part, place origin, place tile, bool guarded);
INLINE void operand_amend_word(const worker *self, OPERAND_WORD *word, uint nth, stage_pair from);

// Tiles whose lanes share k have their sums from `shared_k`, and `dot` its products from `dot_lines`.
#define LANE_DEPTH 4  // of a tile
#define LANE_COLS 4
typedef VECTOR(SUM, SPREAD) spread;
typedef VECTOR(uint, SPREAD) spread_words;
typedef VECTOR(int, SPREAD) spread_sums;
INLINE void transpose_lines(spread_words *words, const uint4 *lines);
INLINE spread_sums dot_lines(const spread_words *codes, const spread_words *bytes, uint bits);

// What single tiles' descriptors and fragments define for themselves.
#define SPREAD 4                 // vecmat, dot: sums along k that are kept apart; or 1, or 8, or 16
#define USES_DOT_BYTES 0         // dot: NVIDIA's instruction,
#define X86_BYTE_PAIRS __builtin_ia32_pmaddubsw256  // and x86's for vectors of that width
#define X86_SHORT_PAIRS __builtin_ia32_pmaddwd256
#define FINISHES_LATE 1          // simd: the last stage waits for the writer
#define PREFETCHES_IN_PLACE 1    // simd: what it will read of a direct operand
#define HAS_EDGE_LOOPS 1         // simd: for tiles of fewer runs
#define FEWEST_RUNS 1            // simd: in a row of a tile at the edge
#define OPERAND_IS_DIRECT_ACROSS_K 1  // simd: so its reads can cross an edge
#define OPERAND_IS_PREFETCHED 1  // simd: its next stage is, between the multiplies
#define DPAS_LHS short8          // dpas: the type of its first argument
#define FETCHES_LHS 0            // wgmma: lanes load it into their registers,
#define FETCHED_STEPS 2          // so many steps at a time
#define SHARES_FRAGMENTS 0       // wgmma: or a group's at once, for a row of several tiles
#define MULTIPLIES_BY_PLANES 0   // wgmma: and have so few columns that mma.sync does better
#define OPERAND_BOX_DISTANCE 16  // wgmma: bytes between a tile's boxes
INLINE void operand_prefetch(window source, uint nth);  // simd
INLINE int operand_unguarded_depth(window source, int outer);
INLINE ulong operand_descriptor(operand_stage stage, uint outer, place delta, uint part);
INLINE void fetch_fragment(const worker *self, uint *words, stage_pair from, place at);  // wgmma
// wgmma: multiplies so many tiles from the `top`th down, over this range of the stage's k.
INLINE void multiply_fetched(const worker *self, MATRIX_SUM (*d)[TILE_N / 2], stage_pair from,
                             uint top, uint tiles, uint first_k, uint depth, bool adds);
