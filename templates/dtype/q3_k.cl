// q3_k: 32 bytes of third bits, 64 of low bit pairs, a 6-bit factor for each 16 elements, as 8
// bytes of nibbles and 4 of bit pairs, and an f16 scale. Codes are 4 too large, and factors 32.
#define codec_CODE_BITS 3
#define codec_ZERO 4

typedef struct UNPADDED {
  SHORT_FIELD scale, factors_low, factors_high;
  uint group;
  codec_bytes low, high;
} codec_line;

INLINE codec_line codec_load(CODEC_SPACE const uchar *block, uint nth, uint alignment) {
  const uint group = nth / 16;
  const codec_line line = {codec_load_pair(block + 108, alignment),
                           codec_load_pair(block + 96 + group / 2 % 4 * 2, alignment),
                           codec_load_pair(block + 104 + group / 2 % 2 * 2, alignment),
                           group,
                           codec_load_bit_pairs(block + 32, nth, min(alignment, 2U)),
                           codec_load_bytes(block + nth % 32, min(alignment, 2U))};
  return line;
}

INLINE uint codec_two_factors(codec_line line) {
  return (line.factors_low >> line.group / 8 * 4 & 0x0f0f) |
         (line.factors_high >> line.group / 4 * 2 & 0x0303) << 4;
}

INLINE codec_parts codec_unpack(codec_line line) {
  const int factor = codec_byte_of(codec_two_factors(line), line.group % 2);
  const codec_parts parts = {codec_field(line.low, line.group / 2 % 4 * 2, 3) |
                                 codec_field(line.high, line.group / 2, 1) << 2,
                             codec_widen(line.scale) * (factor - 32), -0.0f};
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

INLINE codec_halves codec_decode_to_f16(codec_line line) {
  const uint shift = line.group / 2 % 4 * 2;
  const codec_pairs codes = codec_raise_field(line.low, shift, 3) |
                            codec_move_field(line.high, line.group / 2, shift + 2, 1);
  const ushort scale = codec_multiple(line.scale, codec_two_factors(line), line.group % 2, 32);
  return codec_scale_pairs(codes, shift, codec_ZERO, scale, codec_NO_MINIMUM);
}
#endif
