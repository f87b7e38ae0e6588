// e2m1: 0, 0.5, 1, 1.5, 2, 3, 4 or 6, and a sign in bit 3.
INLINE VECTOR(float, CODEC_WIDTH) codec_decode(codec_line line) {
  const codec_codes codes = codec_spread(line) >> 28, size = codes & 7;
  const codec_codes bits = size < 2 ? size * 0x3f000000 : (size << 22) + 0x3f000000;
  return REINTERPRET(float, CODEC_WIDTH)(bits | (codes & 8) << 28);
}
