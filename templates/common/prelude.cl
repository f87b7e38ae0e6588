// The few macros that every fragment uses.
#if USES_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
// Conditions on constants are how a fragment adapts to its config.
#pragma clang diagnostic ignored "-Wconstant-logical-operand"
#if defined(__x86_64__) || defined(__aarch64__)
// A CPU compiler would print these on the application's stderr.
#pragma clang diagnostic ignored "-Wpsabi"
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

#define INLINE static inline __attribute__((always_inline, unused))
#define UNROLL _Pragma("unroll")
// The checks round a vectorised loop can make PoCL take a unit's own branch for the whole group's.
#if ON_CPU && TEAMS * (PLANES + LOAD_PLANES) * PLANE_DIM > 1
#define NO_UNROLL _Pragma("clang loop unroll(disable) vectorize(disable) interleave(disable)")
#else
#define NO_UNROLL _Pragma("unroll 1")
#endif
// A GPU's arrays stay in registers only if their loops unroll. Outside its inner loops, a CPU gains
// nothing by that but seconds of compiling.
#if ON_CPU
#define UNROLL_ON_GPU NO_UNROLL
#else
#define UNROLL_ON_GPU UNROLL
#endif

// OpenCL's own prefetch does nothing on PoCL. An address past the end does no harm.
#if defined(__x86_64__) || defined(__aarch64__)
#define PREFETCH(address) __builtin_prefetch((const void *)(size_t)(address), 0, 2)
#else
#define PREFETCH(address) (void)0
#endif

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
#define VLOAD(width) JOIN(VLOAD_, width)
#define VLOAD_1(nth, from) ((from)[nth])
#define VLOAD_2 vload2
#define VLOAD_4 vload4
#define VLOAD_8 vload8
#define VLOAD_16 vload16
#define VSTORE(width) JOIN(VSTORE_, width)
#define VSTORE_1(value, nth, to) ((to)[nth] = (value))
#define VSTORE_2 vstore2
#define VSTORE_4 vstore4
#define VSTORE_8 vstore8
#define VSTORE_16 vstore16
// A vector at an address that is aligned only for its elements. PoCL's vload works in small pieces.
#if ON_CPU
#define UNALIGNED(type, at) (((global struct __attribute__((packed)) { type value; } *)(at))->value)
#define LOAD_UNALIGNED(type, width, from) UNALIGNED(type, from)
#define STORE_UNALIGNED(type, width, line, to) (UNALIGNED(type, to) = (line))
#else
#define LOAD_UNALIGNED(type, width, from) VLOAD(width)(0, from)
#define STORE_UNALIGNED(type, width, line, to) VSTORE(width)(line, 0, to)
#endif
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
