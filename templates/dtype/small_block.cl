// Blocks of 32 nibbles: an f16 scale, perhaps an f16 minimum, perhaps a word of fifth bits, and
// then 16 bytes. Byte j holds elements j and j + 16.
typedef struct UNPADDED {
  SHORT_FIELD scale, minimum, fifth_bits;
  uint shift, first_bit;
  codec_bytes codes;
} codec_line;

INLINE codec_line codec_load(CODEC_SPACE const uchar *block, uint nth, uint alignment) {
  const uint halves = codec_HAS_MINIMUM ? 4 : 2, word = codec_CODE_BITS == 5 ? 4 : 0;
  const codec_line line = {
      codec_load_pair(block, alignment),
      codec_HAS_MINIMUM ? codec_load_pair(block + 2, alignment) : 0x8000,  // -0
      word ? codec_load_pair(block + halves + nth / 16 * 2, alignment) : 0, nth / 16 * 4, nth % 16,
      codec_load_bytes(block + halves + word + nth % 16, min(alignment, halves))};
  return line;
}

INLINE codec_parts codec_unpack(codec_line line) {
  const codec_parts parts = {
      codec_codes_of(line.codes, line.shift, line.fifth_bits >> line.first_bit),
      codec_widen(line.scale), codec_HAS_MINIMUM ? codec_widen(line.minimum) : -0.0f};
  return parts;
}

INLINE codec_factors codec_load_factors(CODEC_SPACE const uchar *block, uint count) {
  const uint bytes = 18 + 2 * codec_HAS_MINIMUM + (codec_CODE_BITS == 5 ? 4 : 0);
  return codec_factors_in(codec_load_first_words(block, count, bytes));
}
#if USES_PTX

INLINE codec_halves codec_decode_to_f16(codec_line line) {
#if codec_CODE_BITS == 8
  return codec_scale_pairs(codec_raise_levels(line.codes, line.shift), 0, codec_ZERO, line.scale,
                           line.minimum);
#else
  codec_pairs codes = codec_raise_field(line.codes, line.shift, 15);
  UNROLL for (uint i = 0; i < CODEC_PAIRS && codec_CODE_BITS == 5; i++) {
    const uint two = line.fifth_bits >> (line.first_bit + 2 * i) & 3;
    PART(uint, codes, i) |= two * (0x8001 << (line.shift + 4)) & 0x10001 << (line.shift + 4);
  }
  return codec_scale_pairs(codes, line.shift, codec_ZERO, line.scale, line.minimum);
#endif
}
#endif
