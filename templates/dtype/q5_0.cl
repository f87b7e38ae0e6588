// q5_0: a small block of codes of 5 bits, each 16 too large.
#define codec_CODE_BITS 5
#define codec_ZERO 16
#define codec_HAS_MINIMUM 0

INLINE codec_bytes codec_codes_of(codec_bytes bytes, uint shift, uint fifth_bits) {
  return codec_field(bytes, shift, 15) | codec_bytes_of_bits(fifth_bits) << 4;
}
