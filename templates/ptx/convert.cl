// NVIDIA's instructions on the bytes and halves of a word.

// Each hexadecimal digit of `picks` names one of the eight bytes.
INLINE uint pick_bytes(uint low, uint high, uint picks) {
  uint word;
  __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(picks));
  return word;
}

// The same number, by a way that differs from lane to lane. The assembler then keeps it in a
// register, where it would load a constant at every use.
INLINE uint in_register(uint number) {
  return pick_bytes(number, number, 0x3210 | ((uint)get_local_id(0) & 4));
}

// Adds four products, of unsigned bytes and signed ones.
INLINE int dot_bytes(uint unsigned_bytes, uint signed_bytes, int sum) {
  __asm__("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(unsigned_bytes), "r"(signed_bytes));
  return sum;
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

// In f16, or in bf16, which has no subtraction before Hopper.
INLINE uint subtract_pair(uint pair, uint excess, bool is_bf16) {
  if (is_bf16)
    __asm__("fma.rn.bf16x2 %0, %1, %2, %0;" : "+r"(pair) : "r"(excess), "r"(0xbf80bf80));
  else
    __asm__("sub.f16x2 %0, %0, %1;" : "+r"(pair) : "r"(excess));
  return pair;
}

// Subnormals count.
INLINE uint multiply_pair(uint pair, uint factor, bool is_bf16) {
  if (is_bf16)
    __asm__("fma.rn.bf16x2 %0, %0, %1, %2;" : "+r"(pair) : "r"(factor), "r"(0x80008000));
  else
    __asm__("mul.f16x2 %0, %0, %1;" : "+r"(pair) : "r"(factor));
  return pair;
}

// (pair - excess) * scale, in f16.
INLINE ushort2 f16_multiples(uint pair, uint excess, ushort scale) {
  __asm__("{ .reg .b32 scale; mov.b32 scale, {%2, %2}; sub.f16x2 %0, %0, %1; mul.f16x2 %0, %0, scale; }"
          : "+r"(pair) : "r"(excess), "h"(scale));
  return as_ushort2(pair);
}

// (pair - excess) * scale + minimum, in f16.
INLINE uint scale_f16_pair(uint pair, uint excess, ushort scale, ushort minimum) {
  __asm__("{ .reg .b32 code, scale, minimum; sub.f16x2 code, %1, %2; mov.b32 scale, {%3, %3};"
          " mov.b32 minimum, {%4, %4}; fma.rn.f16x2 %0, code, scale, minimum; }"
          : "=r"(pair) : "r"(pair), "r"(excess), "h"(scale), "h"(minimum));
  return pair;
}
