// View: an operand in global memory, as lines of the stage's type. Uses: schedule dtype scaling ptx

#define HAS_PACKED_OPERAND 1  // so windows know their place in a block
#define WINDOWS_KNOW_PLACE 1  // in their matrix
#define COMPLEX_AT 0          // among the extras
#define OPERAND_IS_LHS 1
#define OPERAND_COL_MAJOR 0                     // in global memory
#define OPERAND_SOURCE_COL_MAJOR 0              // before any pack; its scales lie so too
#define OPERAND_STORAGE ((storage){0, 1, 4})    // of what the loader moves
#define OPERAND_IS_COMPLEX 0                    // and has to be rearranged,
#define OPERAND_IS_EXPANDED 1                   // to 2 x 2 for each element
#define OPERAND_ALIGNMENT 16                    // bytes that offsets and strides are multiples of
#define OPERAND_LINE 4                          // elements; or 1
#define OPERAND_LINE_STORAGE float              // the bits of one
#define OPERAND_IS_READ_ONCE 0                  // in a work-group, in place, 16 bytes at a time
#define OPERAND_SLICES 64                       // of a stage, in global memory
#define OPERAND_SLICE_LENGTH 16
#define OPERAND_STAGE_DEPTH 16                  // how far a window moves along k for each stage
#define OPERAND_BLOCK_ELEMENTS 2                // of a packed type; else 1
#define OPERAND_BLOCK_BYTES 1
#define OPERAND_KEEPS_BLOCKS 1                  // the loader moves them as bytes
#define OPERAND_REALIGNS 0                      // lines start before each slice,
#define OPERAND_GREATEST_SKEW 14                // by up to so many bytes
#define OPERAND_LASTS_ROUND 1                   // a buffer serves a whole round of the ring
#define OPERAND_STAGES_START_BLOCKS 1           // no stage starts within a block
#define OPERAND_CONVERTS 1                      // the stage has another type
#define OPERAND_DECODES_TO_F16 0                // with no f32 in between
#define OPERAND_HAS_SCALES 1
#define OPERAND_HAS_ZERO_POINTS 1
#define OPERAND_SCALE_ROWS 1                    // that share a scale; 0 for all
#define OPERAND_SCALE_COLS 32
#define OPERAND_ZERO_POINT_TYPE float           // or int, to hold every value
#define OPERAND_HIGHEST_CODE 255                // of bytes

// Codecs: of a line in global memory and in the stage, and of one scale and one zero point.
#define OPERAND_GLOBAL(name) codec_##name
#define OPERAND_STAGE(name) codec_##name
#define OPERAND_SCALE(name) codec_##name
#define OPERAND_ZERO_POINT(name) codec_##name

#include "window.cl"
#include "bytes.cl"
#include "parts.cl"
#include "spans.cl"

// `lookup` gives single values, by their place in one of the operand's matrices.
INLINE ulong operand_block_index(strides array, uint2 matrix, place at);  // in its scales
INLINE float operand_scale_at(const worker *self, uint2 matrix, place at);
INLINE OPERAND_ZERO_POINT_TYPE operand_zero_point_at(const worker *self, uint2 matrix, place at);
INLINE OPERAND_GLOBAL(bits) operand_code_at(const worker *self, uint2 matrix, place at);
INLINE float operand_value_at(const worker *self, uint2 matrix, place at);

// A view opens a window on a job's region, and moves it.
INLINE window operand_open(const worker *self, region part);
INLINE window operand_move(window view, place by);
INLINE bool operand_covers_stage(window view);
INLINE input operand_part_address(window view);  // of a complex operand

// One fragment fetches the codes of the line at a window's corner. With `guarded`, those past the
// edge are zero.
INLINE OPERAND_GLOBAL(line) operand_fetch_codes(window line, bool guarded);

// Another adds any scales, and later turns all that into a line of the stage.
typedef OPERAND_GLOBAL(line) operand_raw;
INLINE operand_raw operand_fetch(window line, bool guarded);
INLINE OPERAND_STAGE(line) operand_to_stage(operand_raw raw);
