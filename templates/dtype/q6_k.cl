// q6_k: 128 bytes of low nibbles, 64 of high bit pairs, a signed factor for each 16 elements, and
// an f16 scale. Each half of the block has four runs of 32; codes are 32 too large.
#define codec_CODE_BITS 6
#define codec_ZERO 32

#if ON_CPU && !USES_PTX && CODEC_WIDTH == 16
// A CPU unpacks all of the factors quicker than it picks out one, and two runs as quickly as a line.
typedef struct {
  uint16 low;
  uint8 high;
  uint4 factors;
  uint scale, group;
} codec_line;

INLINE uint8 codec_load_run(CODEC_SPACE const uchar *from, uint alignment) {
  return (uint8)(codec_load_bytes(from, alignment), codec_load_bytes(from + 16, alignment));
}

INLINE codec_line codec_load(CODEC_SPACE const uchar *block, uint nth, uint alignment) {
  CODEC_SPACE const uchar *low = block + nth / 128 * 64;
  return (codec_line){(uint16)(codec_load_run(low, alignment), codec_load_run(low + 32, alignment)),
                      codec_load_run(block + 128 + nth / 128 * 32, alignment),
                      codec_load_bytes(block + 192, alignment),
                      codec_load_pair(block + 208, alignment), nth / 16};
}

INLINE codec_parts codec_unpack(codec_line line) {
  const uint shift = line.group / 4 % 2 * 4;
  const uint16 high = (uint16)(line.high, line.high) >> (uint16)((uint8)shift, (uint8)(shift + 2));
  const uint16 codes = (line.low >> shift & 0x0f0f0f0f) | (high << 4 & 0x30303030);
  const float16 scales = codec_products(convert_float16(as_char16(line.factors)), codec_widen(line.scale));
  return (codec_parts){PART(uint4, codes, line.group % 4), PART(float, scales, line.group), -0.0f};
}
#else
typedef struct UNPADDED {
  SHORT_FIELD scale, factors;
  uint group;  // of 16
  codec_bytes low, high;
} codec_line;

INLINE codec_line codec_load(CODEC_SPACE const uchar *block, uint nth, uint alignment) {
  const codec_line line = {
      codec_load_pair(block + 208, alignment),
      codec_load_pair(block + 192 + nth / 16 / 2 * 2, alignment), nth / 16,
      codec_load_bytes(block + nth / 128 * 64 + nth % 64, min(alignment, 2U)),
      codec_load_bytes(block + 128 + nth / 128 * 32 + nth % 32, min(alignment, 2U))};
  return line;
}

INLINE codec_parts codec_unpack(codec_line line) {
  const uint run = line.group / 2 % 4;
  const codec_parts parts = {
      codec_field(line.low, run / 2 * 4, 15) | codec_field(line.high, run * 2, 3) << 4,
      codec_widen(line.scale) * as_char((uchar)codec_byte_of((ushort)line.factors, line.group % 2)), -0.0f};
  return parts;
}
#endif
#if CODEC_WIDTH == 16

INLINE codec_factors codec_load_factors(CODEC_SPACE const uchar *block, uint count) {
  const int16 factors = convert_int16(as_char16(codec_load_bytes(block + 192, 1)));
  return codec_factors_under(factors, block + 208);
}
#endif
#if USES_PTX

INLINE codec_halves codec_decode_to_f16(codec_line line) {
  const uint run = line.group / 2 % 4, shift = run / 2 * 4;
  const codec_pairs codes =
      codec_raise_field(line.low, shift, 15) | codec_move_field(line.high, run * 2, shift + 4, 3);
  const ushort scale = codec_multiple(line.scale, line.factors ^ 0x8080, line.group % 2, 128);
  return codec_scale_pairs(codes, shift, codec_ZERO, scale, codec_NO_MINIMUM);
}
#endif
