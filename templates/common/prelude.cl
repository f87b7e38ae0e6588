// The few macros that every fragment uses.
#if USES_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
// Conditions on constants are how a fragment adapts to its config.
#pragma clang diagnostic ignored "-Wconstant-logical-operand"
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define PART(type, vector, nth) (((type *)&(vector))[nth])
#define STRING_NOW(a) #a
#define STRING(a) STRING_NOW(a)
// A vector of one element is a scalar.
#define vload1(nth, from) ((from)[nth])
#define vstore1(value, nth, to) ((to)[nth] = (value))
#if SUM_IS_INTEGER
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#else
#define MULTIPLY_ADD(a, b, c) MAY_FUSE(a, b, c)
#endif
// A constant in the epilogue's precision. A device without f64 must not see a double.
#if USES_F64
#define REAL(constant) ((RESULT)constant)
#else
#define REAL(constant) constant##f
#endif
