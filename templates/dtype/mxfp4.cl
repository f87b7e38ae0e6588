// mxfp4: a power of two, then 16 bytes. Byte j holds elements j and j + 16, as e2m1.
typedef struct {
  uint exponent, shift;
  codec_bytes codes;
} codec_line;

INLINE codec_line codec_load(CODEC_SPACE const uchar *block, uint nth, uint alignment) {
  const codec_line line = {codec_load_byte(block, alignment), nth / 16 * 4,
                           codec_load_bytes(block + 1 + nth % 16, min(alignment, 1U))};
  return line;
}

// Exponent 0 is 2^-127, a subnormal, and 255 is NaN: both have just the top bit of the mantissa.
INLINE codec_floats codec_decode(codec_line line) {
  const float scale = as_float(line.exponent << 23 | (line.exponent % 255 == 0 ? 0x400000 : 0));
  return scale * codec_e2m1_values(codec_spread(codec_field(line.codes, line.shift, 15)));
}
