// ggml's blocks, for formats.h.
#include <math.h>

#include "formats.h"

static const int LEVELS[16] = {-127, -104, -83, -65, -49, -35, -22, -10,
                               1,    13,   25,  38,  53,  69,  89,  113};

int format_top_code(tw_dtype dtype) {
  if (dtype == TW_Q2_K) return 3;
  if (dtype == TW_Q4_1 || dtype == TW_Q4_K) return 15;
  return dtype == TW_Q5_1 || dtype == TW_Q5_K ? 31 : 0;
}

format_halves format_halves_of(tw_dtype dtype) {
  if (dtype == TW_MXFP4) return (format_halves){0};
  const size_t first = dtype == TW_Q2_K ? 80 : dtype == TW_Q3_K ? 108 : dtype == TW_Q6_K ? 208 : 0;
  return (format_halves){first, format_top_code(dtype) ? 2 : 1};
}

static double half_at(const uint8_t *bytes) {
  const uint16_t bits = bytes[0] + 256 * bytes[1];
  return format_read(TW_F16, (const uint8_t *)&bits, 0);
}

static int split_nibble(const uint8_t *qs, size_t i) {
  return i < 16 ? qs[i] & 15 : qs[i - 16] >> 4;
}

// Four bytes of fifth bits, in the order of the elements, come before the nibbles.
static int five_bits(const uint8_t *qh, size_t i) {
  return split_nibble(qh + 4, i) + 16 * (qh[i / 8] >> i % 8 & 1);
}

static int two_bits(const uint8_t *qs, size_t i) {
  return qs[(i < 128 ? 0 : 32) + i % 32] >> 2 * (i % 128 / 32) & 3;
}

static format_parts read_q2_k(const uint8_t *block, size_t i) {
  const int scale = block[i / 16] % 16;
  const int min = block[i / 16] / 16;
  return (format_parts){two_bits(block + 16, i), half_at(block + 80) * scale,
                        -half_at(block + 82) * min};
}

// A clear bit in the mask takes 4 off the code.
static format_parts read_q3_k(const uint8_t *block, size_t i) {
  const uint8_t *s = block + 96;
  const size_t g = i / 16;
  const int scale = (g < 8 ? s[g] % 16 : s[g - 8] / 16) + 16 * (s[8 + g % 4] >> 2 * (g / 4) & 3);
  const int code = two_bits(block + 32, i) - (block[i % 32] & 1 << i / 32 ? 0 : 4);
  return (format_parts){code, half_at(block + 108) * (scale - 32), -0.0};
}

static format_parts read_q4_k_or_q5_k(const uint8_t *block, size_t i, bool has_fifth_bits) {
  const uint8_t *s = block + 4;
  const size_t g = i / 32;
  const int scale = g < 4 ? s[g] % 64 : s[g + 4] % 16 + s[g - 4] / 64 * 16;
  const int min = g < 4 ? s[g + 4] % 64 : s[g + 4] / 16 + s[g] / 64 * 16;
  const int both = block[(has_fifth_bits ? 48 : 16) + 32 * (g / 2) + i % 32];
  const int fifth = has_fifth_bits && block[16 + i % 32] & 1 << g ? 16 : 0;
  const int code = (g % 2 ? both / 16 : both % 16) + fifth;
  return (format_parts){code, half_at(block) * scale, -half_at(block + 2) * min};
}

// Each half of the block has 64 bytes of low nibbles and 32 of high bits, for four quarters.
static format_parts read_q6_k(const uint8_t *block, size_t i) {
  const size_t half = i / 128;
  const size_t quarter = i % 128 / 32;
  const int lows = block[64 * half + 32 * (quarter % 2) + i % 32];
  const int highs = block[128 + 32 * half + i % 32];
  const int code = (quarter < 2 ? lows % 16 : lows / 16) + 16 * (highs >> 2 * quarter & 3);
  return (format_parts){code - 32, half_at(block + 208) * (int8_t)block[192 + i / 16], -0.0};
}

static format_parts read_iq4_xs(const uint8_t *block, size_t i) {
  const size_t g = i / 32;
  const int scale = (int)(format_read(TW_U4, block + 4, g) + 16 * format_read(TW_U2, block + 2, g));
  return (format_parts){LEVELS[split_nibble(block + 8 + 16 * g, i % 32)],
                        half_at(block) * (scale - 32), -0.0};
}

static format_parts read_mxfp4(const uint8_t *block, size_t i) {
  const uint8_t code = (uint8_t)split_nibble(block + 1, i);
  const double scale = block[0] == 255 ? NAN : ldexp(1, block[0] - 127);
  return (format_parts){format_read(TW_E2M1, &code, 0), scale, -0.0};
}

format_parts format_read_parts(tw_dtype dtype, const uint8_t *slice, size_t index) {
  const size_t i = index % format_block_elements(dtype);
  const uint8_t *block = slice + format_bytes(dtype, index - i);
  switch (dtype) {
    case TW_Q4_0:
      return (format_parts){split_nibble(block + 2, i) - 8, half_at(block), -0.0};
    case TW_Q4_1:
      return (format_parts){split_nibble(block + 4, i), half_at(block), half_at(block + 2)};
    case TW_Q5_0:
      return (format_parts){five_bits(block + 2, i) - 16, half_at(block), -0.0};
    case TW_Q5_1:
      return (format_parts){five_bits(block + 4, i), half_at(block), half_at(block + 2)};
    case TW_Q8_0:
      return (format_parts){(int8_t)block[2 + i], half_at(block), -0.0};
    case TW_IQ4_NL:
      return (format_parts){LEVELS[split_nibble(block + 2, i)], half_at(block), -0.0};
    case TW_Q2_K:
      return read_q2_k(block, i);
    case TW_Q3_K:
      return read_q3_k(block, i);
    case TW_Q4_K:
    case TW_Q5_K:
      return read_q4_k_or_q5_k(block, i, dtype == TW_Q5_K);
    case TW_Q6_K:
      return read_q6_k(block, i);
    case TW_IQ4_XS:
      return read_iq4_xs(block, i);
    default:
      return read_mxfp4(block, i);
  }
}
