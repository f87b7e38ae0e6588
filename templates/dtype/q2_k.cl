// q2_k: a byte for each 16 elements, whose nibbles are factors of the scale and of the minimum,
// then 64 bytes of bit pairs, an f16 scale and an f16 minimum.
#define codec_CODE_BITS 2
#define codec_ZERO 0

typedef struct {
  ushort scale, minimum;
  uchar factors;
  uint shift;
  codec_bytes codes;
} codec_line;

INLINE codec_line codec_load(CODEC_SPACE const uchar *block, uint nth, uint alignment) {
  const codec_line line = {codec_load_pair(block + 80, alignment),
                           codec_load_pair(block + 82, alignment),
                           codec_load_byte(block + nth / 16, alignment), nth / 32 % 4 * 2,
                           codec_load_bit_pairs(block + 16, nth, min(alignment, 4U))};
  return line;
}

INLINE codec_parts codec_unpack(codec_line line) {
  const codec_parts parts = {codec_field(line.codes, line.shift, 3),
                             codec_widen(line.scale) * (line.factors & 15),
                             -codec_widen(line.minimum) * (line.factors >> 4)};
  return parts;
}
#if CODEC_WIDTH == 16

INLINE codec_factors codec_load_factors(CODEC_SPACE const uchar *block, uint count) {
  const int16 both = codec_spread(codec_load_bytes(block, 1));
  return (codec_factors){codec_factors_under(both & 15, block + 80).scales,
                         -codec_factors_under(both >> 4, block + 82).scales};
}
#endif
#if USES_PTX

INLINE codec_half_parts codec_unpack_halves(codec_line line) {
  const ushort2 units = (ushort2)(line.scale, line.minimum ^ 0x8000);
  return (codec_half_parts){codec_unpack(line).codes, 0,
                            f16_multiples(line.factors * 0x1001 & 0xf000f, 0, units)};
}
#endif
