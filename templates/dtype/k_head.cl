// The first 16 bytes of q4_k and q5_k: an f16 scale and an f16 minimum, then a 6-bit factor of each
// for eight groups of 32 elements.
#if CODEC_WIDTH == 16
INLINE codec_factors codec_factors_of(uint4 words) {
  const uint4 low = words.ywzw >> (uint4)(0, 0, 0, 4) &
                    (uint4)(0x3f3f3f3f, 0x0f0f0f0f, 0x3f3f3f3f, 0x0f0f0f0f);
  const uint4 high = words.yyzz >> 2 & (uint4)(0, 0x30303030, 0, 0x30303030);
  const ushort4 halves = as_ushort4(words.xy ^ 0x80000000);
  const float16 both = codec_products(convert_float16(codec_spread(low | high)),
                                      vload_half4(0, (const half *)&halves).s0000000011111111);
  return (codec_factors){both.s0011223344556677, both.s8899aabbccddeeff};
}

INLINE codec_factors codec_load_factors(CODEC_SPACE const uchar *block, uint count) {
  return codec_factors_of(codec_load_bytes(block, 1));
}

#endif
#if ON_CPU && !USES_PTX && CODEC_WIDTH == 16
// A CPU unpacks all of the factors quicker than it picks out one.
typedef struct {
  uint4 words;
  uint group;
} codec_head;

INLINE codec_head codec_load_head(CODEC_SPACE const uchar *block, uint group, uint alignment) {
  return (codec_head){codec_load_bytes(block, alignment), group};
}

INLINE codec_parts codec_parts_under(codec_head head, codec_bytes codes) {
  const codec_factors all = codec_factors_of(head.words);
  return (codec_parts){codes, PART(float, all.scales, 2 * head.group),
                       PART(float, all.minimums, 2 * head.group)};
}
#else
typedef struct {
  uint units;              // the scale and the minimum
  uint low, middle, high;  // the factors' bytes
  uint group;
} codec_head;

INLINE codec_head codec_load_head(CODEC_SPACE const uchar *block, uint group, uint alignment) {
  const uint4 words = alignment >= 16 ? *(CODEC_SPACE const uint4 *)block
                                      : (uint4)(codec_load_word(block, alignment),
                                                codec_load_word(block + 4, alignment),
                                                codec_load_word(block + 8, alignment),
                                                codec_load_word(block + 12, alignment));
  return (codec_head){words.x, words.y, words.z, words.w, group};
}

// Those of the four groups that this one is among: of the scale, and of the minimum.
INLINE uint2 codec_four_factors(codec_head head) {
  const uint2 both = (uint2)(head.low, head.middle);
  return head.group < 4 ? both & 0x3f3f3f3f
                        : ((uint2)(head.high, head.high >> 4) & 0x0f0f0f0f) | (both >> 2 & 0x30303030);
}

INLINE codec_parts codec_parts_under(codec_head head, codec_bytes codes) {
  const uint2 factors = codec_four_factors(head);
  return (codec_parts){codes, codec_widen(head.units) * codec_byte_of(factors.x, head.group % 4),
                       -codec_widen(head.units >> 16) * codec_byte_of(factors.y, head.group % 4)};
}
#endif
#if USES_PTX

INLINE codec_halves codec_halves_under(codec_head head, codec_pairs pairs) {
  const uint2 factors = codec_four_factors(head);
  return codec_scale_pairs(pairs, head.group % 2 * 4, 0,
                           codec_multiple(head.units, factors.x, head.group % 4, 0),
                           codec_multiple(head.units >> 16 ^ 0x8000, factors.y, head.group % 4, 0));
}
#endif
