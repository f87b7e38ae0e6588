// Reader: how a tile gets at an operand, in a stage or in place.
// Uses: view tiling dtype tile scaling ptx

#define OPERAND_STAGE_COL_MAJOR 0
#define OPERAND_ELEMENT_BYTES 4  // in the stage; or 2
#define OPERAND_SHAPE ((stage_shape){16, 16, 4, 1, 0, 0, 1})
#define OPERAND_TILING(name) sample_##name
#define OPERAND_SWIZZLE 1  // bits
#define OPERAND_STAGE_AT 0  // in local memory
#define OPERAND_BUFFERS 2   // or 1
#define OPERAND_BUFFER_BYTES 4096
#define OPERAND_BLOCK_ALIGNMENT 2  // of blocks that stay packed
#define OPERAND_DECODES_TO_BF16 0  // those, with no f32 in between
#define OPERAND_IS_SKEWED 1        // they start up to 15 bytes into each slice
#define OPERAND_WIDENS_UNDER 25600  // the bits of a power of two that holds a code
#define OPERAND_CODE_EXCESS 8      // that makes a signed one positive
#define OPERAND_READ 4             // elements in one access
#define OPERAND_RUN 4              // elements that a lane takes together
#define OPERAND_RUN_IS_ALONG_K 1
#define OPERAND_READS_WHOLE_RUNS 0
#define OPERAND_HOLDS_SUM_TYPE 0
#define OPERAND_TILE_STORAGE float  // the bits of an element that the tile multiplies
#define HAS_DIRECT_OPERAND 1
#define K_IS_WHOLE_STAGES 0  // on a CPU, as it is whole blocks of Rhs

// Codecs: of one access, of a run, and of blocks that stay packed.
#define OPERAND_READ_CODEC(name) codec_##name
#define OPERAND_RUN_CODEC(name) codec_##name
#define OPERAND_BLOCKS(name) codec_##name

// A variant defines what a tile reads from, for the window and the buffer of one stage.
typedef local uchar *operand_stage;
INLINE operand_stage operand_stage_of(const worker *self, window at, ring_slot slot);
// Whether outer x depth elements from `base` on can cross an edge, so that reads must be `guarded`.
INLINE bool operand_needs_guard(operand_stage stage, place base, uint outer, uint depth);
// `base` differs from unit to unit, and `delta` is known at compile time.
INLINE OPERAND_READ_CODEC(line) operand_read_line(
    operand_stage stage, place base, place delta, bool guarded);

// An operand that is read in place also gives windows, for a tile that reads it as it lies.
INLINE window operand_window_at(operand_stage stage, place base, place delta);
INLINE void operand_prefetch_next(window line, uint along);

// A stage in local memory is a pointer, and also gives its elements' addresses.
INLINE uint operand_locate(place at);
INLINE local uchar *operand_address(operand_stage stage, place base, place delta);

// Where it realigns, it says where each of eight slices starts.
INLINE uint operand_skew_of(window at, uint slice);
INLINE int operand_shift_of(window at, uint slice);

// `run` builds these on any variant: a run as it is stored, and in the type of the sums.
INLINE OPERAND_RUN_CODEC(line) operand_read_bits(
    operand_stage stage, place base, place delta, bool guarded);
INLINE VECTOR(SUM, OPERAND_RUN) operand_read_run(
    operand_stage stage, place base, place delta, bool guarded);
