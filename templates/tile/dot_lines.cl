// Sums of 16 products in each place: of unsigned codes with so many bits, and signed bytes.
typedef VECTOR(uint, SPREAD) spread_words;
typedef VECTOR(int, SPREAD) spread_sums;

#if ON_CPU && SPREAD == 16
#define FOURS_OF(lines) (uint16)(lines[0], lines[4], lines[8], lines[12])
#define IN_EACH_FOUR(a, b, c, d) \
  a, b, c, d, a + 4, b + 4, c + 4, d + 4, a + 8, b + 8, c + 8, d + 8, a + 12, b + 12, c + 12, d + 12
#elif ON_CPU && SPREAD == 8
#define FOURS_OF(lines) (uint8)(lines[0], lines[4])
#define IN_EACH_FOUR(a, b, c, d) a, b, c, d, a + 4, b + 4, c + 4, d + 4
#endif

// Puts the same word of every line side by side.
INLINE void transpose_lines(spread_words *words, const uint4 *lines) {
#if ON_CPU && SPREAD > 4
  // Left to find these shuffles, a compiler takes ten times as many.
  spread_words pairs[4];
  UNROLL for (uint nth = 0; nth < 2; nth++) {
    const spread_words a = FOURS_OF((lines + 2 * nth)), b = FOURS_OF((lines + 2 * nth + 1));
    pairs[nth] = __builtin_shufflevector(a, b, IN_EACH_FOUR(0, SPREAD, 1, SPREAD + 1));
    pairs[nth + 2] = __builtin_shufflevector(a, b, IN_EACH_FOUR(2, SPREAD + 2, 3, SPREAD + 3));
  }
  UNROLL for (uint nth = 0; nth < 2; nth++) {
    const spread_words a = pairs[2 * nth], b = pairs[2 * nth + 1];
    words[2 * nth] = __builtin_shufflevector(a, b, IN_EACH_FOUR(0, 1, SPREAD, SPREAD + 1));
    words[2 * nth + 1] = __builtin_shufflevector(a, b, IN_EACH_FOUR(2, 3, SPREAD + 2, SPREAD + 3));
  }
#else
  UNROLL for (uint nth = 0; nth < 4 * SPREAD; nth++)
    PART(uint, words[nth % 4], nth / 4) = PART(uint, lines[nth / 4], nth % 4);
#endif
}

#if SPREAD == 1
#if USES_DOT_BYTES
#define add_products dot_bytes
#else
INLINE int add_products(uint codes, uint bytes, int sum) {
#ifdef __opencl_c_integer_dot_product_input_4x8bit_packed
  return sum + dot_4x8packed_us_int(codes, bytes);
#else
  const int4 products = convert_int4(as_uchar4(codes)) * convert_int4(as_char4(bytes));
  return sum + products.x + products.y + products.z + products.w;
#endif
}
#endif
#else
INLINE spread_sums add_products(spread_words codes, spread_words bytes, spread_sums sums) {
  UNROLL for (uint nth = 0; nth < 4; nth++) {
    sums += REINTERPRET(int, SPREAD)(codes >> 8 * nth & 255) *
            (REINTERPRET(int, SPREAD)(bytes << (24 - 8 * nth)) >> 24);
  }
  return sums;
}
#endif

INLINE spread_sums dot_lines(const spread_words *codes, const spread_words *bytes, uint bits) {
  spread_sums sums = 0;
#if defined(__AVX512BW__) && SPREAD == 16 || defined(__AVX2__) && SPREAD == 8
  // x86 adds pairs of products in 16 bits, which have room for four such pairs of 5-bit codes, or
  // for two of 6-bit ones. Wider codes go a nibble at a time.
  typedef char chars __attribute__((vector_size(4 * SPREAD)));
  typedef short shorts __attribute__((vector_size(4 * SPREAD)));
  const spread_words ones = 0x10001;
  UNROLL for (uint part = 0; part < (bits > 5 ? 2 : 1); part++) {
    shorts pairs = __builtin_astype((spread_words)0, shorts);
    UNROLL for (uint word = 0; word < 4; word++) {
      const spread_words some = bits > 6 ? codes[word] >> 4 * part & 0x0f0f0f0f : codes[word];
      if (bits != 6 || word / 2 == part)
        pairs += X86_BYTE_PAIRS(__builtin_astype(some, chars), __builtin_astype(bytes[word], chars));
    }
    const shorts weights = __builtin_astype(ones << (bits > 6 ? 4 * part : 0), shorts);
    sums += __builtin_astype(X86_SHORT_PAIRS(pairs, weights), spread_sums);
  }
#else
  UNROLL for (uint word = 0; word < 4; word++) sums = add_products(codes[word], bytes[word], sums);
#endif
  return sums;
}
