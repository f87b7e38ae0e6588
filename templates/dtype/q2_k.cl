// q2_k: a byte for each 16 elements, whose nibbles are factors of the scale and of the minimum,
// then 64 bytes of bit pairs, an f16 scale and an f16 minimum.
#define codec_CODE_BITS 2
#define codec_ZERO 0

typedef struct UNPADDED {
  SHORT_FIELD scale, minimum;
  uint factors, group;
  codec_bytes codes;
} codec_line;

INLINE codec_line codec_load(CODEC_SPACE const uchar *block, uint nth, uint alignment) {
  const codec_line line = {codec_load_pair(block + 80, alignment),
                           codec_load_pair(block + 82, alignment),
                           codec_load_word(block + nth / 64 * 4, alignment), nth / 16,
                           codec_load_bit_pairs(block + 16, nth, min(alignment, 4U))};
  return line;
}

INLINE codec_parts codec_unpack(codec_line line) {
  const int factors = codec_byte_of(line.factors, line.group % 4);
  const codec_parts parts = {codec_field(line.codes, line.group / 2 % 4 * 2, 3),
                             codec_widen(line.scale) * (factors & 15),
                             -codec_widen(line.minimum) * (factors >> 4)};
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

INLINE codec_halves codec_decode_to_f16(codec_line line) {
  const ushort scale = codec_multiple(line.scale, line.factors & 0x0f0f0f0f, line.group % 4, 0);
  const ushort minimum =
      codec_multiple(line.minimum ^ 0x8000, line.factors >> 4 & 0x0f0f0f0f, line.group % 4, 0);
  const uint shift = line.group / 2 % 4 * 2;
  return codec_scale_pairs(codec_raise_field(line.codes, shift, 3), shift, 0, scale, minimum);
}
#endif
