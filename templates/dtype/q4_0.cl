// q4_0: an f16 scale, then 16 bytes. Byte j holds elements j and j + 16, each 8 too large.
typedef struct {
  ushort scale;
  uint shift;
  codec_bytes codes;
} codec_line;

INLINE codec_line codec_load(global const uchar *block, uint nth, uint alignment) {
  const codec_line line = {codec_load_half(block, alignment), nth / 16 * 4,
                           codec_load_bytes(block + 2 + nth % 16, min(alignment, 2U))};
  return line;
}

INLINE codec_floats codec_decode(codec_line line) {
  return codec_widen(line.scale) * CONVERT(float, CODEC_WIDTH)(codec_field(line.codes, line.shift, 15) - 8);
}
