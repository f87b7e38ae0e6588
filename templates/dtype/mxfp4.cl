// mxfp4: a power of two, then 16 bytes. Byte j holds elements j and j + 16, as e2m1.
#define codec_CODE_BITS 5
#define codec_ZERO 12

typedef struct UNPADDED {
  uint exponent, shift;
  codec_bytes codes;
} codec_line;

INLINE codec_line codec_load(CODEC_SPACE const uchar *block, uint nth, uint alignment) {
  const codec_line line = {codec_load_byte(block, alignment), nth / 16 * 4,
                           codec_load_bytes(block + 1 + nth % 16, min(alignment, 1U))};
  return line;
}

INLINE codec_floats codec_unscaled(codec_line line) {
  const codec_bytes codes = codec_field(line.codes, line.shift, 15);
#if ON_CPU && CODEC_WIDTH == 16
#ifdef __AVX512F__
  const float8 sizes = (float8)(0, 0.5f, 1, 1.5f, 2, 3, 4, 6);
  return __builtin_ia32_permvarsf512((float16)(sizes, -sizes), codec_spread(codes));
#endif
#endif
  // Each code becomes the upper byte of its value in f16. None is subnormal: some devices flush those.
  const codec_bytes size = codes & 0x07070707U;
  const codec_bytes from_one = (size + 0x06060606U) >> 3 & 0x01010101U;
  const codec_bytes above_zero = (size | from_one) & 0x01010101U;
  const codec_bytes upper = 2 * (size + from_one) + 0x36 * above_zero + (codes - size) * 16;
  const VECTOR(ushort, CODEC_WIDTH) wide = CONVERT(ushort, CODEC_WIDTH)(codec_spread(upper) << 8);
  return VECTOR(vload_half, CODEC_WIDTH)(0, (const half *)&wide);
}
#if USES_PTX

// The upper bytes of four values. Three bits of a nibble pick one from a table, and the fourth is
// the sign.
INLINE uint codec_upper_bytes(uint picks, uint2 table) {
  return pick_bytes(in_register(table.x), table.y, picks & 0x7777) |
         (pick_bytes(picks << 4, picks, 0x5140) & 0x80808080);
}

INLINE codec_halves codec_decode_to_f16(codec_line line) {
  codec_pairs pairs;
  UNROLL for (uint i = 0; i < CODEC_PAIRS; i++) {
    const uint picks = PART(uint, line.codes, i / 2) >> i % 2 * 16;
    const uint four = codec_upper_bytes(picks, (uint2)(0x3e3c3800, 0x46444240));
    PART(uint, pairs, i) = pick_bytes(four, 0, line.shift ? 0x3414 : 0x2404);
  }
  return REINTERPRET(ushort, CODEC_WIDTH)(pairs);
}
#endif

// Exponent 0 is 2^-127, a subnormal, and 255 is NaN: both have just the top bit of the mantissa.
INLINE float codec_power(uint exponent) {
#if USES_PTX
  const float power = as_float(max(exponent << 23, 0x400000U));
  return fma(power, 0.0f, power);
#else
  return as_float(exponent << 23 | (exponent == 0 || exponent == 255 ? 0x400000 : 0));
#endif
}

#if USES_PTX
// bf16 holds the power too.
INLINE codec_halves codec_decode_to_bf16(codec_line line) {
  const uint power = pick_bytes(as_uint(codec_power(line.exponent)), 0, 0x3232);
  codec_pairs pairs;
  UNROLL for (uint i = 0; i < CODEC_PAIRS; i++) {
    const uint picks = PART(uint, line.codes, i / 2) >> i % 2 * 16;
    const uint upper = codec_upper_bytes(picks, (uint2)(0x3f3f3f00, 0x40404040));
    const uint lower = pick_bytes(in_register(0xc0800000), 0xc0804000, picks & 0x7777);
    PART(uint, pairs, i) = multiply_pair(pick_bytes(lower, upper, line.shift ? 0x7351 : 0x6240), power, true);
  }
  return REINTERPRET(ushort, CODEC_WIDTH)(pairs);
}

#endif
// Twice its value is a whole number.
INLINE codec_parts codec_unpack(codec_line line) {
  const uint4 doubled = (uint4)(0x0f0e0d0c, 0x18141210, 0x090a0b0c, 0x00040608);
  const codec_parts parts = {codec_look_up(codec_field(line.codes, line.shift, 15), doubled),
                             codec_power(line.exponent) / 2, -0.0f};
  return parts;
}

INLINE codec_factors codec_load_factors(CODEC_SPACE const uchar *block, uint count) {
  const uint8 exponents = codec_load_first_words(block, count, 17) & 255;
  const uint8 top_bits = as_uint8(exponents == 0 || exponents == 255) & 0x400000;
  return (codec_factors){(as_float8(exponents << 23 | top_bits) / 2).s0011223344556677, -0.0f};
}

INLINE float codec_scale(CODEC_SPACE const uchar *block) { return codec_power(*block); }
INLINE codec_floats codec_decode(codec_line line) {
  return codec_unscaled(line) * codec_power(line.exponent);
}
