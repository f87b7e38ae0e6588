// The copy engine moves a box between a tensor map's array and local memory.

// Where a box starts, in the map's terms. A broadcast dimension has one entry.
INLINE uint4 box_corner(box_shape box, strides array, uint2 matrix, place at) {
  return (uint4)(along_of(at, box.col_major) / box.word, slice_of(at, box.col_major),
                 array.inner_stride ? matrix.y : 0, array.outer_stride ? matrix.x : 0);
}

// The last-level cache drops a stream first, which would else push out even the kernel's own code.
// The other is sm_90's policy where none is given; `evict_normal` is a third, and far slower.
INLINE ulong cache_policy(const worker *self, box_shape box) {
  return is_stream(self, box) ? 0x12fUL << 52 : 1UL << 60;
}

// It writes zeros past the edges, swizzles, and counts the bytes that have landed at the gate.
INLINE void load_box(const worker *self, box_shape box, uint4 at, uint to, uint gate) {
  __asm__ volatile("cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes"
                   ".L2::cache_hint [%0], [%1, {%2, %3, %4, %5}], [%6], %7;"
                   :: "r"(to), "l"(tensor_map(self, box)), "r"(at.x), "r"(at.y), "r"(at.z), "r"(at.w),
                      "r"(gate), "l"(cache_policy(self, box)) : "memory");
}

INLINE void store_box(const worker *self, box_shape box, uint4 at, uint from) {
  __asm__ volatile("cp.async.bulk.tensor.4d.global.shared::cta.bulk_group.L2::cache_hint"
                   " [%0, {%1, %2, %3, %4}], [%5], %6;" :: "l"(tensor_map(self, box)), "r"(at.x), "r"(at.y),
                   "r"(at.z), "r"(at.w), "r"(from), "l"(cache_policy(self, box)) : "memory");
}

INLINE void end_store_group(void) { __asm__ volatile("cp.async.bulk.commit_group;" ::: "memory"); }

// Waits until only so many of the unit's groups still read local memory.
#define AWAIT_STORE_GROUPS(pending) \
  __asm__ volatile("cp.async.bulk.wait_group.read %0;" :: "n"(pending) : "memory")
