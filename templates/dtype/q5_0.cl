// q5_0: a small block of codes of 5 bits, each 16 too large.
#define codec_CODE_BITS 5
#define codec_ZERO 16
#define codec_HAS_MINIMUM 0

INLINE codec_bytes codec_codes_of(codec_bytes nibbles, uint fifth_bits) {
  return nibbles | codec_bytes_of_bits(fifth_bits) << 4;
}
