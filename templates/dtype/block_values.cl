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
#if ON_CPU && CODEC_WIDTH == 16
  if (codec_CODE_BITS == 4) {
#ifdef __AVX512F__
    // One instruction looks such codes up among all the values that they can have.
    const float16 codes = (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) - codec_ZERO;
    return __builtin_ia32_permvarsf512(fma(codes, (float16)parts.scale, (float16)parts.minimum),
                                       codec_spread(parts.codes));
#endif
  }
#endif
#if ON_CPU
  // Such a format has no minimum, and an offset would be one more number to spread.
  if (codec_ZERO)
    return CONVERT(float, CODEC_WIDTH)(codec_spread(parts.codes) - codec_ZERO) * parts.scale;
#endif
  const float offset = codec_ZERO ? parts.minimum - parts.scale * codec_ZERO : parts.minimum;
  return MAY_FUSE(CONVERT(float, CODEC_WIDTH)(codec_spread(parts.codes)), (codec_floats)parts.scale,
                  (codec_floats)offset);
#endif
}
