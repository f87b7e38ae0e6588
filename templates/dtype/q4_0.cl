// q4_0: a small block of codes of 4 bits, each 8 too large.
#define codec_CODE_BITS 4
#define codec_ZERO 8
#define codec_HAS_MINIMUM 0

INLINE codec_bytes codec_codes_of(codec_bytes bytes, uint shift, uint fifth_bits) {
  return codec_field(bytes, shift, 15);
}
