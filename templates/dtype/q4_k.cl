// q4_k: an f16 scale and an f16 minimum, 12 bytes with a 6-bit factor of each for eight groups of
// 32 elements, then 128 bytes. Two groups share 32 bytes, the even one in the low nibbles.
#define codec_CODE_BITS 4
#define codec_ZERO 0

typedef struct {
  ushort scale, minimum;
  uint group;
  uchar low, middle, high;  // the three bytes that the group's factors come from
  codec_bytes codes;
} codec_line;

INLINE codec_line codec_load(CODEC_SPACE const uchar *block, uint nth, uint alignment) {
  const uint group = nth / 32;
  CODEC_SPACE const uchar *factors = block + 4 + group % 4;
  const codec_line line = {codec_load_pair(block, alignment),
                           codec_load_pair(block + 2, alignment),
                           group,
                           codec_load_byte(factors, alignment),
                           codec_load_byte(factors + 4, alignment),
                           codec_load_byte(factors + 8, alignment),
                           codec_load_bytes(block + 16 + group / 2 * 32 + nth % 32, alignment)};
  return line;
}

INLINE codec_parts codec_unpack(codec_line line) {
  const int scale = line.group < 4 ? line.low & 63 : (line.high & 15) | line.low >> 6 << 4;
  const int minimum = line.group < 4 ? line.middle & 63 : line.high >> 4 | line.middle >> 6 << 4;
  const codec_parts parts = {codec_field(line.codes, line.group % 2 * 4, 15),
                             codec_widen(line.scale) * scale, -codec_widen(line.minimum) * minimum};
  return parts;
}
