// What a CPU's compiler needs. Outside its inner loops, unrolling only costs seconds of compiling.
#define UNROLL_ON_GPU NO_UNROLL
#if defined(__x86_64__) || defined(__aarch64__)
// These would be printed on the application's stderr.
#pragma clang diagnostic ignored "-Wpsabi"
#pragma clang diagnostic ignored "-Wpass-failed"
// OpenCL's own prefetch does nothing on PoCL. An address past the end does no harm.
INLINE void prefetch_line(global const uchar *at) { __builtin_prefetch((void *)(size_t)at, 0, 2); }
#else
INLINE void prefetch_line(global const uchar *at) {}
#endif
#if defined(__FMA__) || defined(__aarch64__)
#define MAY_FUSE(a, b, c) fma(a, b, c)
#else
#define MAY_FUSE(a, b, c) ((a) * (b) + (c))  // `fma` may be done in software
#endif
#if GROUP_UNITS > 1
// The checks round a vectorised loop can make PoCL take a unit's own branch for the whole group's.
#define NO_UNROLL _Pragma("clang loop unroll(disable) vectorize(disable) interleave(disable)")
#else
#define NO_UNROLL _Pragma("unroll 1")
#endif
// A vector at an address that is aligned only for its elements. PoCL's vload works in small pieces.
#define UNALIGNED(type, at) (((global struct __attribute__((packed)) { type value; } *)(at))->value)

// PoCL sends every unit the way of the first, in code that can lead to more than one barrier. So
// code that diverges lies between two of these, with no loop's exit between them.
INLINE void cpu_barrier(void) {
#if GROUP_UNITS > 1
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}
#define UNPADDED
#define SHORT_FIELD ushort
