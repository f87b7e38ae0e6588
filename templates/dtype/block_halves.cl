// Straight to f16, two at a time, for formats whose scales are f16. Under a high byte of 0x64 a
// byte reads as 1024 + its value, and under 0x54 its high nibble as 64 + that. 0x74 masks to both.
INLINE VECTOR(ushort, CODEC_WIDTH) codec_decode_to_f16(codec_line line) {
  // The unused bytes differ from lane to lane, or the assembler loads the constant at every use.
  const uint high_byte = (codec_BITS == 8 ? 0x64 : 0x74) | (uint)get_local_id(0) << 8;
  const bool is_high = codec_shift(line) == 4;
  const uint mask = codec_BITS == 8 ? ~0U : is_high ? 0x54f054f0 : 0x640f640f;
  const uint excess = (is_high ? 0x5400 + 16 * codec_ZERO : 0x6400 + codec_ZERO) * 0x10001;
  codec_bytes codes = codec_BITS == 8 ? line.codes ^ 0x80808080U : line.codes;
  VECTOR(uint, CODEC_PAIRS) pairs;
  UNROLL for (uint i = 0; i < CODEC_PAIRS; i++) {
    uint pair;
    __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(pair)
            : "r"(PART(uint, codes, i / 2)), "r"(high_byte), "r"(i % 2 ? 0x4342 : 0x4140));
    __asm__(
        "{ .reg .b32 code, scale, minimum; sub.f16x2 code, %1, %2; mov.b32 scale, {%3, %3};"
        " mov.b32 minimum, {%4, %4}; fma.rn.f16x2 %0, code, scale, minimum; }"
        : "=r"(pair)
        : "r"(pair & mask), "r"(excess), "h"(line.scale), "h"(codec_minimum(line)));
    PART(uint, pairs, i) = pair;
  }
  return REINTERPRET(ushort, CODEC_WIDTH)(pairs);
}
