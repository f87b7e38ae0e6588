// q6_k: 128 bytes of low nibbles, 64 of high bit pairs, a signed factor for each 16 elements, and
// an f16 scale. Each half of the block has four groups of 32; codes are 32 too large.
#define codec_CODE_BITS 6
#define codec_ZERO 32

typedef struct {
  ushort scale;
  char factor;
  uint group;
  codec_bytes low, high;
} codec_line;

INLINE codec_line codec_load(CODEC_SPACE const uchar *block, uint nth, uint alignment) {
  const codec_line line = {
      codec_load_pair(block + 208, alignment),
      as_char(codec_load_byte(block + 192 + nth / 16, alignment)), nth / 32 % 4,
      codec_load_bytes(block + nth / 128 * 64 + nth % 64, min(alignment, 2U)),
      codec_load_bytes(block + 128 + nth / 128 * 32 + nth % 32, min(alignment, 2U))};
  return line;
}

INLINE codec_parts codec_unpack(codec_line line) {
  const codec_parts parts = {codec_field(line.low, line.group / 2 * 4, 15) |
                                 codec_field(line.high, line.group * 2, 3) << 4,
                             codec_widen(line.scale) * line.factor, -0.0f};
  return parts;
}
#if CODEC_WIDTH == 16

INLINE codec_factors codec_load_factors(CODEC_SPACE const uchar *block, uint count) {
  const int16 factors = convert_int16(as_char16(codec_load_bytes(block + 192, 1)));
  return codec_factors_under(factors, block + 208);
}
#endif
#if USES_PTX

INLINE codec_half_parts codec_unpack_halves(codec_line line) {
  return codec_halves_under(codec_unpack(line).codes, line.scale, as_uchar(line.factor) ^ 128, 128);
}
#endif
