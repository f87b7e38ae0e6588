// Straight to f16, two at a time, for formats whose scales are f16: byte 0x64 above a code reads
// as 1024 + code.
INLINE VECTOR(ushort, CODEC_WIDTH) codec_decode_to_f16(codec_line line) {
  codec_parts parts = codec_unpack(line);
  uint scales, minimums;
  __asm__("cvt.rn.f16x2.f32 %0, %1, %1;" : "=r"(scales) : "f"(parts.scale));
  __asm__("cvt.rn.f16x2.f32 %0, %1, %1;" : "=r"(minimums) : "f"(parts.minimum));
  VECTOR(uint, CODEC_PAIRS) pairs;
  UNROLL for (uint i = 0; i < CODEC_PAIRS; i++) {
    uint pair;
    __asm__("prmt.b32 %0, %1, 0x64, %2; sub.f16x2 %0, %0, %3; fma.rn.f16x2 %0, %0, %4, %5;"
            : "=&r"(pair)
            : "r"(PART(uint, parts.codes, i / 2)), "r"(i % 2 ? 0x4342 : 0x4140),
              "r"((0x6400 + codec_ZERO) * 0x10001), "r"(scales), "r"(minimums));
    PART(uint, pairs, i) = pair;
  }
  return REINTERPRET(ushort, CODEC_WIDTH)(pairs);
}
