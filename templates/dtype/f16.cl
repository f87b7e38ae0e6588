// f16, with no need of cl_khr_fp16.
INLINE codec_floats codec_decode(codec_line line) {
  return VECTOR(vload_half, CODEC_WIDTH)(0, (const half *)&line);
}

INLINE codec_line codec_narrow(codec_floats values) {
  codec_line line;
#if USES_PTX_PAIRS && CODEC_WIDTH > 1
  UNROLL for (uint i = 0; i < CODEC_WIDTH / 2; i++) {
    uint pair;
    __asm__("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(pair)
            : "f"(PART(float, values, 2 * i)), "f"(PART(float, values, 2 * i + 1)));
    PART(ushort2, line, i) = as_ushort2(pair);
  }
#else
  VECTOR(vstore_half, CODEC_WIDTH)(values, 0, (half *)&line);
#endif
  return line;
}

#define codec_encode(values) codec_narrow(CONVERT(float, CODEC_WIDTH)(values))
