// q3_k: 32 bytes of third bits, 64 of low bit pairs, a 6-bit factor for each 16 elements, as 8
// bytes of nibbles and 4 of bit pairs, and an f16 scale. Codes are 4 too large, and factors 32.
#define codec_CODE_BITS 3
#define codec_ZERO 4

typedef struct {
  ushort scale;
  uchar factor_low, factor_high;
  uint group;
  codec_bytes low, high;
} codec_line;

INLINE codec_line codec_load(CODEC_SPACE const uchar *block, uint nth, uint alignment) {
  const uint group = nth / 16;
  const codec_line line = {codec_load_pair(block + 108, alignment),
                           codec_load_byte(block + 96 + group % 8, alignment),
                           codec_load_byte(block + 104 + group % 4, alignment),
                           group,
                           codec_load_bit_pairs(block + 32, nth, min(alignment, 2U)),
                           codec_load_bytes(block + nth % 32, min(alignment, 2U))};
  return line;
}

INLINE int codec_factor(codec_line line) {
  return (line.factor_low >> line.group / 8 * 4 & 15) |
         (line.factor_high >> line.group / 4 * 2 & 3) << 4;
}

INLINE codec_parts codec_unpack(codec_line line) {
  const codec_parts parts = {codec_field(line.low, line.group / 2 % 4 * 2, 3) |
                                 codec_field(line.high, line.group / 2, 1) << 2,
                             codec_widen(line.scale) * (codec_factor(line) - 32), -0.0f};
  return parts;
}
#if CODEC_WIDTH == 16

INLINE codec_factors codec_load_factors(CODEC_SPACE const uchar *block, uint count) {
  const uint4 words = codec_load_bytes(block + 92, 1);
  const uint4 low = words.yzyz >> (uint4)(0, 0, 4, 4) & 0x0f0f0f0f;
  const uint4 high = words.wwww >> (uint4)(0, 2, 4, 6) & 0x03030303;
  return codec_factors_under(codec_spread(low | high << 4) - 32, block + 108);
}
#endif
#if USES_PTX

INLINE codec_half_parts codec_unpack_halves(codec_line line) {
  return codec_halves_under(codec_unpack(line).codes, line.scale, codec_factor(line), 32);
}
#endif
