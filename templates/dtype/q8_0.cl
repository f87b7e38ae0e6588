// q8_0: an f16 scale, then 32 signed bytes.
#define codec_CODE_BITS 8
#define codec_ZERO 128

typedef struct UNPADDED {
  SHORT_FIELD scale;
  codec_bytes codes;
} codec_line;

INLINE codec_line codec_load(CODEC_SPACE const uchar *block, uint nth, uint alignment) {
  const codec_line line = {codec_load_pair(block, alignment),
                           codec_load_bytes(block + 2 + nth, min(alignment, 2U))};
  return line;
}

INLINE codec_parts codec_unpack(codec_line line) {
  const codec_parts parts = {line.codes ^ 0x80808080U, codec_widen(line.scale), -0.0f};
  return parts;
}

INLINE codec_factors codec_load_factors(CODEC_SPACE const uchar *block, uint count) {
  return codec_factors_in(codec_load_first_words(block, count, 34));
}
#if USES_PTX

INLINE codec_halves codec_decode_to_f16(codec_line line) {
  return codec_scale_pairs(codec_bytes_under(codec_unpack(line).codes, 0x64), 0, codec_ZERO,
                           line.scale, codec_NO_MINIMUM);
}
#endif
