// NVIDIA's special functions, one instruction each. They flush subnormals to zero.
INLINE float quick_exp2(float value) {
  __asm__("ex2.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

INLINE float quick_tanh(float value) {
  __asm__("tanh.approx.f32 %0, %0;" : "+f"(value));
  return value;
}

INLINE float quick_reciprocal(float value) {
  __asm__("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}
