// Matrix units ignore the low 13 bits of an f32, which would bias every product towards zero.

INLINE float round_to_tf32(float value) {
  const float rounded = as_float((as_uint(value) + 0x1000) & 0xffffe000);
  return fabs(value) < 0x1.ffep127f ? rounded : value;
}

// What is not finite goes whole into the low part, which meets only the other's high part: as a
// high part it would meet a low part of zero too, and give NaN.
INLINE float tf32_high_part(float value) {
  const float rounded = as_float((as_uint(value) + 0x1000) & 0xffffe000);
  return fabs(value) < 0x1.ffep127f ? rounded : 0;
}
