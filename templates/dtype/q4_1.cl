// q4_1: an f16 scale and an f16 minimum, then 16 bytes. Byte j holds elements j and j + 16.
#define codec_CODE_BITS 4
#define codec_ZERO 0

typedef struct {
  ushort scale, minimum;
  uint shift;
  codec_bytes codes;
} codec_line;

INLINE codec_line codec_load(CODEC_SPACE const uchar *block, uint nth, uint alignment) {
  const codec_line line = {codec_load_pair(block, alignment), codec_load_pair(block + 2, alignment),
                           nth / 16 * 4,
                           codec_load_bytes(block + 4 + nth % 16, min(alignment, 4U))};
  return line;
}

INLINE codec_parts codec_unpack(codec_line line) {
  const codec_parts parts = {codec_field(line.codes, line.shift, 15), codec_widen(line.scale),
                             codec_widen(line.minimum)};
  return parts;
}

INLINE uint codec_shift(codec_line line) { return line.shift; }
INLINE ushort codec_minimum(codec_line line) { return line.minimum; }
