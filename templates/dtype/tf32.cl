// Matrix units ignore the low 13 bits of an f32, which would bias every product towards zero.
// The largest values round to infinity, and `mend_tf32` sees to that.

// For a value that goes straight to a matrix unit.
INLINE float carry_to_tf32(float value) {
  return fabs(value) < INFINITY ? as_float(as_uint(value) + 0x1000) : value;
}

INLINE float round_to_tf32(float value) {
  return as_float(as_uint(carry_to_tf32(value)) & 0xffffe000);
}
