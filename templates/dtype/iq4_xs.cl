// iq4_xs: an f16 scale, a 6-bit factor for each 32 elements, as 2 bytes of high bit pairs and 4 of
// nibbles, then 16 bytes for each group as in iq4_nl. Factors are 32 too large.
#define codec_CODE_BITS 8
#define codec_ZERO 128

typedef struct UNPADDED {
  SHORT_FIELD scale, factors_high;
  uint factors_low, group, shift;
  codec_bytes nibbles;
} codec_line;

INLINE codec_line codec_load(CODEC_SPACE const uchar *block, uint nth, uint alignment) {
  const uint group = nth / 32;
  const codec_line line = {codec_load_pair(block, alignment),
                           codec_load_pair(block + 2, alignment),
                           codec_load_word(block + 4, alignment),
                           group,
                           nth / 16 % 2 * 4,
                           codec_load_bytes(block + 8 + group * 16 + nth % 16, min(alignment, 8U))};
  return line;
}

// Those of the even groups, or of the odd ones.
INLINE uint codec_four_factors(codec_line line) {
  const uint halves = (line.factors_high | (uint)line.factors_high << 8) & 0x00ff00ff;
  return (line.factors_low >> line.group % 2 * 4 & 0x0f0f0f0f) |
         ((halves | halves << 4) << (4 - line.group % 2 * 2) & 0x30303030);
}

INLINE codec_parts codec_unpack(codec_line line) {
  const int factor = codec_byte_of(codec_four_factors(line), line.group / 2);
  const codec_parts parts = {codec_levels(line.nibbles, line.shift),
                             codec_widen(line.scale) * (factor - 32), -0.0f};
  return parts;
}
#if CODEC_WIDTH == 16

INLINE codec_factors codec_load_factors(CODEC_SPACE const uchar *block, uint count) {
  const int4 words = as_int4(codec_load_bytes(block, 1));
  const int16 group = (int16)(0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7);
  const int16 low = (int16)words.y >> 4 * group & 15, high = (int16)words.x >> (16 + 2 * group) & 3;
  return codec_factors_under((low | high << 4) - 32, block);
}
#endif
#if USES_PTX

INLINE codec_halves codec_decode_to_f16(codec_line line) {
  const ushort scale = codec_multiple(line.scale, codec_four_factors(line), line.group / 2, 32);
  return codec_scale_pairs(codec_raise_levels(line.nibbles, line.shift), 0, codec_ZERO, scale,
                           codec_NO_MINIMUM);
}
#endif
