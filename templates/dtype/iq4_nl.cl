// iq4_nl: a small block of nibbles that each name a level.
#define codec_CODE_BITS 8
#define codec_ZERO 128
#define codec_HAS_MINIMUM 0

INLINE codec_bytes codec_codes_of(codec_bytes bytes, uint shift, uint fifth_bits) {
  return codec_levels(bytes, shift);
}
