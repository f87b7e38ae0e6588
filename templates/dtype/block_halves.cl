// Straight to f16, two at a time. A code that lies `shift` bits up in the mantissa of 1024 >> shift
// reads as their sum, so it need not be moved down.
#if USES_PTX
typedef VECTOR(uint, CODEC_PAIRS) codec_pairs;
typedef VECTOR(ushort, CODEC_WIDTH) codec_halves;

INLINE uint codec_power_for(uint shift) { return (0x6400 - 0x400 * shift) * 0x10001; }

// Each byte under `high`. All the fields of a byte share this work.
INLINE codec_pairs codec_bytes_under(codec_bytes bytes, uint high) {
  codec_pairs pairs;
  UNROLL for (uint i = 0; i < CODEC_PAIRS; i++)
    PART(uint, pairs, i) = pick_bytes(PART(uint, bytes, i / 2), in_register(high), i % 2 ? 0x4342 : 0x4140);
  return pairs;
}

// 0x7c masks to any of the powers.
INLINE codec_pairs codec_raise_field(codec_bytes bytes, uint shift, uint mask) {
  return codec_bytes_under(bytes, 0x7c) & (codec_power_for(shift) | mask * 0x10001 << shift);
}

// The upper bits of codes, which lie in other bytes.
INLINE codec_pairs codec_move_field(codec_bytes bytes, uint from, uint to, uint mask) {
  const codec_pairs pairs = codec_bytes_under(bytes, 0x7c);
  return (to > from ? pairs << (to - from) : pairs >> (from - to)) & mask * 0x10001 << to;
}

INLINE codec_halves codec_scale_pairs(codec_pairs pairs, uint shift, uint zero, ushort scale,
    ushort minimum) {
  const uint excess = codec_power_for(shift) + (zero * 0x10001 << shift);
  UNROLL for (uint i = 0; i < CODEC_PAIRS; i++)
    PART(uint, pairs, i) = scale_f16_pair(PART(uint, pairs, i), excess, scale, minimum);
  return REINTERPRET(ushort, CODEC_WIDTH)(pairs);
}

// A scale times the nth of four factors that are `excess` too large. Neighbours share this work.
INLINE ushort codec_multiple(ushort scale, uint factors, uint nth, uint excess) {
  const uint pair = pick_bytes(factors, in_register(0x64), nth < 2 ? 0x4140 : 0x4342);
  const ushort2 products = f16_multiples(pair, (0x6400 + excess) * 0x10001, scale);
  return nth % 2 ? products.y : products.x;
}

#define codec_NO_MINIMUM 0x8000  // -0
#endif
