// Target: what one kind of compiler needs. Every fragment may use it.

#define ON_CPU 1  // the device is a CPU, whatever the config

// A variant defines:
#define NO_UNROLL _Pragma("unroll 1")
#define UNROLL_ON_GPU UNROLL  // for loops over arrays, outside the inner loops
#define MAY_FUSE(a, b, c) ((a) * (b) + (c))  // with one rounding or two, whichever is quicker
#define UNPADDED  // for a struct of which a unit may hold an array
#define SHORT_FIELD uint  // 16 bits or more, in such a struct
INLINE void prefetch_line(global const uchar *address);
INLINE void cpu_barrier(void);  // fences code that diverges

// A CPU's also defines a vector in global memory that is aligned only for its elements.
#define UNALIGNED(type, at) (*(global type *)(at))
