// Element type: a codec is one type at one width. The generator puts its name, such as f16x8, for
// `codec`, and the values below for their names. Uses: ptx

#define CODEC_WIDTH 4  // elements in a line; or 2, or 16
#define CODEC_PAIRS 2
#define CODEC_WORDS 1
#define CODEC_STORAGE float   // the type of one element's bits
#define CODEC_ELEMENT_BITS 4  // of a type below a byte
#define CODEC_SPACE global    // where blocks lie

// A type defines a line as it is loaded, and its values: a vector of any type that holds them.
typedef CODEC_STORAGE codec_bits;
#if SAMPLE_IS_BLOCK
typedef struct {
  uint opaque;
} codec_line;
#else
typedef VECTOR(CODEC_STORAGE, CODEC_WIDTH) codec_line;
#endif
INLINE VECTOR(float, CODEC_WIDTH) codec_decode(codec_line line);
INLINE codec_line codec_encode(codec_floats values);  // unless it is packed

// A block format defines how to load the line that starts at its nth element. It may then leave
// `codec_decode` to `block_values`, by giving codes of so many bits that are so much too large.
INLINE codec_line codec_load(CODEC_SPACE const uchar *block, uint nth, uint alignment);
INLINE codec_parts codec_unpack(codec_line line);
#define codec_CODE_BITS 4  // or 8
#define codec_ZERO 8
// For a CPU it also gives the scales of all the lines of 16 in so many blocks, up to 256 elements,
// and their minimums if its zero is 0.
INLINE codec_factors codec_load_factors(CODEC_SPACE const uchar *block, uint count);
// For NVIDIA it also gives what a stage of f16 holds, by way of `block_halves`, and one of bf16 if
// its scales are powers of two.
#if SAMPLE_IS_BLOCK
INLINE VECTOR(ushort, CODEC_WIDTH) codec_decode_to_f16(codec_line line);
INLINE VECTOR(ushort, CODEC_WIDTH) codec_decode_to_bf16(codec_line line);
#else
INLINE codec_line codec_decode_to_f16(codec_line line);
INLINE codec_line codec_decode_to_bf16(codec_line line);
#endif
// A block of 32 nibbles leaves all those functions to `small_block`, and says what its codes are.
#define codec_HAS_MINIMUM 0
INLINE codec_bytes codec_codes_of(codec_bytes bytes, uint shift, uint fifth_bits);
// A format whose scales have the range of f32 also gives its codes and their scale apart. Only
// the codes then go to f16.
INLINE codec_floats codec_unscaled(codec_line line);
INLINE float codec_scale(CODEC_SPACE const uchar *block);

// What several types share.
#if SAMPLE_IS_SUB_BYTE
#include "sub_byte.cl"
#else
#include "block.cl"
#include "block_halves.cl"
#include "k_head.cl"
#include "levels.cl"
#endif
#include "fp8.cl"
#include "tf32.cl"
