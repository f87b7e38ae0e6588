// cp.async copies straight from global to local memory, and counts its copies in groups. It reads
// only `bytes` of a line, and writes zeros for the rest. A miss fetches 128 bytes, which is fastest.

INLINE void copy_16_bytes(uint to, global const uchar *from, uint bytes) {
  __asm__ volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;"
                   :: "r"(to), "l"(from), "r"(bytes));
}

#define COPY_THROUGH_CACHE(to, from, bytes, line_bytes)                       \
  __asm__ volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], %3, %2;" \
                   :: "r"(to), "l"(from), "r"(bytes), "n"(line_bytes))

INLINE ulong as_if_new(ulong value) {
  __asm__ volatile("" : "+l"(value));
  return value;
}

INLINE void end_copy_group(void) { __asm__ volatile("cp.async.commit_group;" ::: "memory"); }

INLINE void await_copies(void) { __asm__ volatile("cp.async.wait_all;" ::: "memory"); }

// Waits until only so many of the unit's groups are under way.
#define AWAIT_COPY_GROUPS(pending) \
  __asm__ volatile("cp.async.wait_group %0;" :: "n"(pending) : "memory")
