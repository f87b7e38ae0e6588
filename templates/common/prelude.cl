// The few macros that every fragment uses.
#if USES_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#if defined(__x86_64__) || defined(__aarch64__)
// A CPU compiler would print these on the application's stderr.
#pragma clang diagnostic ignored "-Wpsabi"
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

#define INLINE static inline __attribute__((always_inline, unused))
#define UNROLL _Pragma("unroll")
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define STRING_NOW(a) #a
#define STRING(a) STRING_NOW(a)

// Vectors of any width, 1 included.
#define VECTOR(type, width) JOIN(VECTOR_, width)(type)
#define VECTOR_1(type) type
#define VECTOR_2(type) JOIN(type, 2)
#define VECTOR_4(type) JOIN(type, 4)
#define VECTOR_8(type) JOIN(type, 8)
#define VECTOR_16(type) JOIN(type, 16)
#define CONVERT(type, width) JOIN(convert_, VECTOR(type, width))
#define REINTERPRET(type, width) JOIN(as_, VECTOR(type, width))
#define VLOAD(width) JOIN(vload, width)
#define VSTORE(width) JOIN(vstore, width)
#define vload1(nth, from) ((from)[nth])
#define vstore1(value, nth, to) ((to)[nth] = (value))
#define PART(type, vector, nth) (((type *)&(vector))[nth])

#if SUM_IS_INTEGER
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#else
#define MULTIPLY_ADD(a, b, c) fma(a, b, c)
#endif

// A constant in the epilogue's precision. A device without f64 must not see a double.
#if USES_F64
#define REAL(constant) ((RESULT)constant)
#else
#define REAL(constant) constant##f
#endif
