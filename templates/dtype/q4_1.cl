// q4_1: a small block of codes of 4 bits, and a minimum.
#define codec_CODE_BITS 4
#define codec_ZERO 0
#define codec_HAS_MINIMUM 1

INLINE codec_bytes codec_codes_of(codec_bytes bytes, uint shift, uint fifth_bits) {
  return codec_field(bytes, shift, 15);
}
