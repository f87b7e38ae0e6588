// For nibbles that name one of 16 uneven levels. Those lie in four words, a byte each, so that
// looking one up reads no memory.
INLINE codec_bytes codec_look_up(codec_bytes nibbles, uint4 table) {
  codec_bytes levels = 0;
#if USES_PTX
  // Three bits of a nibble pick from each half of the table, and the fourth between the two.
  UNROLL for (uint i = 0; i < CODEC_WORDS; i++) {
    const uint four = PART(uint, nibbles, i), picks = pick_bytes(four | four >> 4, 0, 0x4420);
    PART(uint, levels, i) =
        pick_bytes(pick_bytes(table.x, table.y, picks & 0x7777),
                   pick_bytes(table.z, table.w, picks & 0x7777), 0x3210 | (picks & 0x8888) >> 1);
  }
#else
#if CODEC_WIDTH == 16
#ifdef __SSSE3__
  return as_uint4(__builtin_ia32_pshufb128(as_char16(table), as_char16(nibbles)));
#endif
#endif
  typedef VECTOR(uint, CODEC_WIDTH) words;
  const words nth = CONVERT(uint, CODEC_WIDTH)(codec_spread(nibbles));
  const words lower = nth < 4 ? (words)table.x : (words)table.y;
  const words upper = nth < 12 ? (words)table.z : (words)table.w;
  PART(VECTOR(uchar, CODEC_WIDTH), levels, 0) =
      CONVERT(uchar, CODEC_WIDTH)((nth < 8 ? lower : upper) >> nth % 4 * 8 & 255);
#endif
  return levels;
}

// Those of iq4_nl and iq4_xs, each 128 too large.
#define codec_LEVELS ((uint4)(0x3f2d1801, 0x766a5d4f, 0xa6998d81, 0xf1d9c5b5))

#if USES_PTX
// Two bytes pick all their four levels as they are, since a pick of 8 or more gives 0 from a table
// of bytes below 128. The first eight levels are negative, and the others positive.
INLINE uint codec_four_levels(uint picks) {
  const uint2 below = 0x80808080U - codec_LEVELS.xy, above = codec_LEVELS.zw - 0x80808080U;
  return 0x80808080U + pick_bytes(in_register(above.x), above.y, picks ^ 0x8888) -
         pick_bytes(in_register(below.x), below.y, picks);
}

INLINE codec_pairs codec_raise_levels(codec_bytes bytes, uint shift) {
  codec_pairs pairs;
  UNROLL for (uint i = 0; i < CODEC_PAIRS; i++) {
    const uint levels = codec_four_levels(PART(uint, bytes, i / 2) >> i % 2 * 16);
    PART(uint, pairs, i) = pick_bytes(levels, in_register(0x64), shift ? 0x4341 : 0x4240);
  }
  return pairs;
}

#endif
// Of the nibbles that lie `shift` bits up in these bytes.
INLINE codec_bytes codec_levels(codec_bytes bytes, uint shift) {
#if USES_PTX && CODEC_WIDTH == 2
  return pick_bytes(codec_four_levels(bytes), 0, shift ? 0x4431 : 0x4420);
#else
  return codec_look_up(codec_field(bytes, shift, 15), codec_LEVELS);
#endif
}
