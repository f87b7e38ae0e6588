INLINE codec_floats codec_decode(codec_line line) {
  codec_parts parts = codec_unpack(line);
#if USES_PTX
  // Converting integers is slow. But a code placed in the mantissa of a power of two reads as their
  // sum, and the multiply-add that scales it takes the excess off.
  if (codec_CODE_BITS == 2) {
    // Such small codes go higher, or the offset's rounding would be too large beside them.
    parts.codes <<= 4;
    parts.scale *= 0x1p-4f;
  }
  const float power = codec_CODE_BITS < 8 ? 128 : 32768;
  const float offset = parts.minimum - parts.scale * (power + codec_ZERO);
  codec_floats values;
  UNROLL for (uint i = 0; i < CODEC_WIDTH; i++) {
    const uint picks = codec_CODE_BITS < 8 ? 0x7044 | i % 4 << 8 : 0x7404 | i % 4 << 4;
    const uint raised = pick_bytes(PART(uint, parts.codes, i / 4), as_uint(power), picks);
    PART(float, values, i) = fma(as_float(raised), parts.scale, offset);
  }
  return values;
#else
  return MAY_FUSE(CONVERT(float, CODEC_WIDTH)(codec_spread(parts.codes)), (codec_floats)parts.scale,
                  (codec_floats)(parts.minimum - parts.scale * codec_ZERO));
#endif
}
