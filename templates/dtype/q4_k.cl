// q4_k: an f16 scale and an f16 minimum, 12 bytes with a 6-bit factor of each for eight groups of
// 32 elements, then 128 bytes. Two groups share 32 bytes, the even one in the low nibbles.
typedef struct {
  ushort scale, minimum;
  uint group;
  uchar low, middle, high;  // the three bytes that the group's factors come from
  codec_bytes codes;
} codec_line;

INLINE codec_line codec_load(global const uchar *block, uint nth, uint alignment) {
  const uint group = nth / 32;
  global const uchar *factors = block + 4 + group % 4;
  const codec_line line = {codec_load_half(block, alignment), codec_load_half(block + 2, alignment),
                           group, factors[0], factors[4], factors[8],
                           codec_load_bytes(block + 16 + group / 2 * 32 + nth % 32, alignment)};
  return line;
}

INLINE codec_floats codec_decode(codec_line line) {
  const int scale = line.group < 4 ? line.low & 63 : (line.high & 15) | line.low >> 6 << 4;
  const int minimum = line.group < 4 ? line.middle & 63 : line.high >> 4 | line.middle >> 6 << 4;
  const codec_floats codes = CONVERT(float, CODEC_WIDTH)(codec_field(line.codes, line.group % 2 * 4, 15));
  return codec_widen(line.scale) * scale * codes - codec_widen(line.minimum) * minimum;
}
