// What a GPU's compiler needs: its arrays stay in registers only if their loops unroll.
#define NO_UNROLL _Pragma("unroll 1")
#define UNROLL_ON_GPU UNROLL
INLINE void prefetch_line(global const uchar *address) {}
INLINE void cpu_barrier(void) {}
#if USES_PTX
#define MAY_FUSE(a, b, c) fma(a, b, c)
#else
// Several drivers compute `fma` in software. Their compilers fuse this only if the hardware can.
#define MAY_FUSE(a, b, c) ((a) * (b) + (c))
#endif
// Mesa 22.3 miscopies a struct with padding into an array, and misreads a word that is not aligned.
#if USES_PTX
#define UNPADDED
#define SHORT_FIELD ushort
#else
#define UNPADDED __attribute__((packed))
#define SHORT_FIELD uint
#endif
