// f16, with no need of cl_khr_fp16.
INLINE codec_floats codec_decode(codec_line line) {
  return VECTOR(vload_half, CODEC_WIDTH)(0, (const half *)&line);
}

#if USES_PTX_PAIRS && CODEC_WIDTH == 2
INLINE codec_line codec_narrow(codec_floats values) { return f16_pair(values.x, values.y); }
#else
INLINE codec_line codec_narrow(codec_floats values) {
  codec_line line;
#if USES_PTX_PAIRS && CODEC_WIDTH > 2
  UNROLL for (uint i = 0; i < CODEC_PAIRS; i++)
    PART(ushort2, line, i) = f16_pair(PART(float, values, 2 * i), PART(float, values, 2 * i + 1));
#else
  VECTOR(vstore_half, CODEC_WIDTH)(values, 0, (half *)&line);
#endif
  return line;
}
#endif

#define codec_encode(values) codec_narrow(CONVERT(float, CODEC_WIDTH)(values))
