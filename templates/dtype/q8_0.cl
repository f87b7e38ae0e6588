// q8_0: an f16 scale, then 32 signed bytes.
typedef struct {
  ushort scale;
  codec_bytes codes;
} codec_line;

INLINE codec_line codec_load(global const uchar *block, uint nth, uint alignment) {
  const codec_line line = {codec_load_half(block, alignment),
                           codec_load_bytes(block + 2 + nth, min(alignment, 2U))};
  return line;
}

INLINE codec_floats codec_decode(codec_line line) {
  return codec_widen(line.scale) * CONVERT(float, CODEC_WIDTH)(REINTERPRET(char, CODEC_WIDTH)(line.codes));
}
