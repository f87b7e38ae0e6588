// Hopper's wgmma, on TILE_N / 2 sums of each lane.
#if MATRIX_SUM_IS_INTEGER
#define WGMMA_OPTIONS ""
#elif RHS_ELEMENT_BYTES == 2 && FETCHES_LHS
#define WGMMA_OPTIONS ", 1, 1, 1 - " STRING(RHS_STAGE_COL_MAJOR)
#elif RHS_ELEMENT_BYTES == 2
#define WGMMA_OPTIONS ", 1, 1, " STRING(LHS_STAGE_COL_MAJOR) ", 1 - " STRING(RHS_STAGE_COL_MAJOR)
#else
#define WGMMA_OPTIONS ", 1, 1"
#endif
#if MULTIPLIES_BY_PLANES
#define WGMMA_DO(instruction)
#else
#define WGMMA_DO(instruction) __asm__ volatile(SM90A "wgmma." instruction ";\n" ::: "memory")
#endif

// Keeps the compiler from moving a use of the sums across the statement before.
#define pin_sums(d) __asm__ volatile("" : JOIN(WGMMA_SUMS_, TILE_N)(d, 0) :: "memory")
INLINE void pin_float(float *value) { __asm__ volatile("" : "+f"(*value) :: "memory"); }

// Says where a tile lies: its address, the distance between swizzled boxes across k, the distance
// between groups of eight slices, and the swizzle. Addresses count 16 bytes.
INLINE ulong wgmma_descriptor(uint start, uint step, uint box_distance, uint swizzle_bits) {
  return as_ulong((uint2)((start & 0x3ffff) / 16 + step / 16 + (box_distance / 16 << 16),
                          8 << swizzle_bits | (4 - swizzle_bits) << 30));
}

#if FETCHES_LHS
// Within a stage, loads may move across these, and so be shared between steps.
#define WGMMA_DO_IN_STAGE(instruction) __asm__ volatile(SM90A "wgmma." instruction ";\n")

// Lhs is a fragment of four words, which must not change until the multiply has ended.
INLINE void wgmma_of_words(MATRIX_SUM *d, uint *words, ulong rhs, uint adds) {
  __asm__ volatile(SM90A "{ .reg .pred p; setp.ne.b32 p, %5, 0; wgmma.mma_async.sync.aligned.m64n"
                   STRING(TILE_N) "k" STRING(TILE_K) "." PTX_TYPES
                   " {" WGMMA_NAMES "}, {%0, %1, %2, %3}, %4, p" WGMMA_OPTIONS "; }\n"
                   : "+r"(words[0]), "+r"(words[1]), "+r"(words[2]), "+r"(words[3]), "+l"(rhs), "+r"(adds),
                     JOIN(WGMMA_SUMS_, TILE_N)(d, 0));
}

#endif
INLINE void wgmma(MATRIX_SUM *d, ulong lhs, ulong rhs, uint adds) {
  // The inputs pose as outputs so that they come first, and have the same numbers at every width.
  __asm__ volatile(SM90A "{ .reg .pred p; setp.ne.b32 p, %2, 0; wgmma.mma_async.sync.aligned.m64n"
                   STRING(TILE_N) "k" STRING(TILE_K) "." PTX_TYPES
                   " {" WGMMA_NAMES "}, %0, %1, p" WGMMA_OPTIONS "; }\n"
                   : "+l"(lhs), "+l"(rhs), "+r"(adds), JOIN(WGMMA_SUMS_, TILE_N)(d, 0));
}
