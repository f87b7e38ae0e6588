// The first 16 bytes of q4_k and q5_k: an f16 scale and an f16 minimum, then a 6-bit factor of each
// for eight groups of 32 elements.
#if CODEC_WIDTH == 16
INLINE codec_factors codec_factors_of(uint4 words) {
  const uint4 low = words.ywzw >> (uint4)(0, 0, 0, 4) &
                    (uint4)(0x3f3f3f3f, 0x0f0f0f0f, 0x3f3f3f3f, 0x0f0f0f0f);
  const uint4 high = words.yyzz >> 2 & (uint4)(0, 0x30303030, 0, 0x30303030);
  const ushort4 halves = as_ushort4(words.xy ^ 0x80000000);
  const float16 both = convert_float16(codec_spread(low | high)) *
                       vload_half4(0, (const half *)&halves).s0000000011111111;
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
  ushort scale, minimum;
  uint group;
  uchar low, middle, high;  // the three bytes that the group's factors come from
} codec_head;

INLINE codec_head codec_load_head(CODEC_SPACE const uchar *block, uint group, uint alignment) {
  CODEC_SPACE const uchar *factors = block + 4 + group % 4;
  const codec_head head = {codec_load_pair(block, alignment),
                           codec_load_pair(block + 2, alignment),
                           group,
                           codec_load_byte(factors, alignment),
                           codec_load_byte(factors + 4, alignment),
                           codec_load_byte(factors + 8, alignment)};
  return head;
}

INLINE codec_parts codec_parts_under(codec_head head, codec_bytes codes) {
  const int scale = head.group < 4 ? head.low & 63 : (head.high & 15) | head.low >> 6 << 4;
  const int minimum = head.group < 4 ? head.middle & 63 : head.high >> 4 | head.middle >> 6 << 4;
  const codec_parts parts = {codes, codec_widen(head.scale) * scale,
                             -codec_widen(head.minimum) * minimum};
  return parts;
}
#endif
#if USES_PTX

INLINE ushort2 codec_half_factors(codec_head head) {
  const uint both = head.low | head.middle << 16;
  const uint numbers = head.group < 4 ? both & 0x3f003f
                                      : (head.high * 0x1001 & 0xf000f) | (both >> 2 & 0x300030);
  return f16_multiples(numbers, 0, (ushort2)(head.scale, head.minimum ^ 0x8000));
}
#endif
