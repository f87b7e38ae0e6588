// What ggml's blocks share. A line never crosses a group of 16 elements, so it has one scale.
// Its bytes travel four to a word, so that one operation masks four codes.
typedef VECTOR(uint, CODEC_WORDS) codec_bytes;
typedef VECTOR(float, CODEC_WIDTH) codec_floats;

// An element is scale * (code - the format's zero) + minimum.
typedef struct {
  codec_bytes codes;
  float scale, minimum;
} codec_parts;

// Those of 16 lines of 16.
typedef struct {
  float16 scales, minimums;
} codec_factors;

// These read zeros where `alignment` is 0, which stands for a block past the edge.
INLINE uchar codec_load_byte(CODEC_SPACE const uchar *from, uint alignment) {
  return alignment ? *from : 0;
}

INLINE ushort codec_load_pair(CODEC_SPACE const uchar *from, uint alignment) {
  if (!alignment) return 0;
  return alignment >= 2 ? *(CODEC_SPACE const ushort *)from : as_ushort(vload2(0, from));
}

INLINE uint codec_load_word(CODEC_SPACE const uchar *from, uint alignment) {
  if (alignment >= 4) return *(CODEC_SPACE const uint *)from;
  return codec_load_pair(from, alignment) | (uint)codec_load_pair(from + 2, alignment) << 16;
}

INLINE codec_bytes codec_load_bytes(CODEC_SPACE const uchar *from, uint alignment) {
#if CODEC_WIDTH < 4
  return CODEC_WIDTH == 1 ? codec_load_byte(from, alignment) : codec_load_pair(from, alignment);
#else
  if (!alignment) return 0;
#if ON_CPU
  typedef struct __attribute__((packed)) { codec_bytes value; } unaligned;
  return ((CODEC_SPACE const unaligned *)from)->value;
#else
  if (alignment >= CODEC_WIDTH) return *(CODEC_SPACE const codec_bytes *)from;
  codec_bytes bytes;
  UNROLL for (uint i = 0; i < CODEC_WORDS; i++)
    PART(uint, bytes, i) = codec_load_word(from + 4 * i, alignment);
  return bytes;
#endif
#endif
}

// Of 256 pairs of bits. Four runs of 32 share their bytes, the earliest in the lowest bits.
INLINE codec_bytes codec_load_bit_pairs(CODEC_SPACE const uchar *from, uint nth, uint alignment) {
  return codec_load_bytes(from + nth / 128 * 32 + nth % 32, alignment);
}

// Four at once, since some CPU drivers convert a single f16 in software.
INLINE float codec_widen(ushort bits) {
  const ushort4 four = (ushort4)(bits, 0, 0, 0);
  return vload_half4(0, (const half *)&four).x;
}

// Given a plain product, LLVM multiplies anew for each element that is picked from it.
INLINE float16 codec_products(float16 left, float16 right) { return MAY_FUSE(left, right, (float16)0); }

// Whole factors of the f16 at `scale`, with no minimum.
INLINE codec_factors codec_factors_under(int16 factors, CODEC_SPACE const uchar *scale) {
  return (codec_factors){convert_float16(factors) * codec_widen(codec_load_pair(scale, 2)), -0.0f};
}

// The first word of each of so many blocks of 32, up to eight.
INLINE uint8 codec_load_first_words(CODEC_SPACE const uchar *block, uint count, uint block_bytes) {
  typedef struct __attribute__((packed)) { uint value; } unaligned;
  uint8 words = 0;
  UNROLL for (uint i = 0; i < 8; i++)
    if (i < count) PART(uint, words, i) = ((CODEC_SPACE const unaligned *)(block + i * block_bytes))->value;
  return words;
}

// Where such words start with an f16 scale, and go on with any minimum.
INLINE codec_factors codec_factors_in(uint8 words) {
  const float16 both = vload_half16(0, (const half *)&words);
  return (codec_factors){both.s0022446688aaccee, both.s1133557799bbddff};
}

// The same bits of every byte.
INLINE codec_bytes codec_field(codec_bytes bytes, uint shift, uint mask) {
  return bytes >> shift & mask * 0x01010101U;
}

INLINE int codec_byte_of(uint word, uint nth) { return word >> 8 * nth & 255; }

// A byte for each bit.
INLINE codec_bytes codec_bytes_of_bits(uint bits) {
#if ON_CPU && CODEC_WIDTH == 16
#ifdef __AVX512VL__
  return as_uint4(__builtin_ia32_selectb_128(bits, (char16)1, (char16)0));
#endif
  const uchar16 own = as_uchar16((ulong2)0x8040201008040201UL);
  return as_uint4((as_uchar16((ushort8)bits).s0000000011111111 & own) == own) & 0x01010101U;
#else
  // The multiply moves four bits at once, by 0, 7, 14 and 21 places.
  codec_bytes fours;
  UNROLL for (uint i = 0; i < CODEC_WORDS; i++) PART(uint, fours, i) = bits >> 4 * i & 15;
  return codec_field(fours * 0x00204081U, 0, 1);
#endif
}

INLINE VECTOR(int, CODEC_WIDTH) codec_spread(codec_bytes bytes) {
  return CONVERT(int, CODEC_WIDTH)(PART(VECTOR(uchar, CODEC_WIDTH), bytes, 0));
}
