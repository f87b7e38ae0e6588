// What a GPU's compiler needs: its arrays stay in registers only if their loops unroll.
#define NO_UNROLL _Pragma("unroll 1")
#define UNROLL_ON_GPU UNROLL
INLINE void prefetch_line(global const uchar *address) {}
INLINE void cpu_barrier(void) {}
