// Codes of CODEC_ELEMENT_BITS bits, side by side in one word.
#if CODEC_WIDTH == 16 && CODEC_ELEMENT_BITS == 4
typedef ulong codec_line;
#else
typedef uint codec_line;
#endif
typedef VECTOR(int, CODEC_WIDTH) codec_codes;

// Each code in the top bits of an int, from where a shift extends it with or without its sign.
INLINE codec_codes codec_spread(codec_line line) {
  codec_codes codes;
  UNROLL for (uint i = 0; i < CODEC_WIDTH; i++) {
    const uint at = i * CODEC_ELEMENT_BITS;
    PART(int, codes, i) = as_int((uint)(line >> at / 32 * 32) << (32 - CODEC_ELEMENT_BITS - at % 32));
  }
  return codes;
}
