// NVIDIA's instructions on the bytes and halves of a word.

// Each hexadecimal digit of `picks` names one of the eight bytes.
INLINE uint pick_bytes(uint low, uint high, uint picks) {
  uint word;
  __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(picks));
  return word;
}

INLINE ushort2 f16_pair(float first, float second) {
  uint pair;
  __asm__("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(first), "f"(second));
  return as_ushort2(pair);
}

INLINE ushort2 bf16_pair(float first, float second) {
  uint pair;
  __asm__("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(first), "f"(second));
  return as_ushort2(pair);
}

INLINE ushort2 f16_pair_of_e4m3(ushort codes) {
  uint pair;
  __asm__("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(pair) : "h"(codes));
  return as_ushort2(pair);
}

// (pair - excess) * scale + minimum, in f16.
INLINE uint scale_f16_pair(uint pair, uint excess, ushort scale, ushort minimum) {
  __asm__("{ .reg .b32 code, scale, minimum; sub.f16x2 code, %1, %2; mov.b32 scale, {%3, %3};"
          " mov.b32 minimum, {%4, %4}; fma.rn.f16x2 %0, code, scale, minimum; }"
          : "=r"(pair) : "r"(pair), "r"(excess), "h"(scale), "h"(minimum));
  return pair;
}
