// q5_1: a small block of codes of 5 bits, and a minimum.
#define codec_CODE_BITS 5
#define codec_ZERO 0
#define codec_HAS_MINIMUM 1

INLINE codec_bytes codec_codes_of(codec_bytes bytes, uint shift, uint fifth_bits) {
  return codec_field(bytes, shift, 15) | codec_bytes_of_bits(fifth_bits) << 4;
}
