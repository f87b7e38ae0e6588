// NVIDIA's instructions for the lanes of a warp, and for its addresses.

// A local pointer is a 32-bit address.
INLINE uint shared_address(local const uchar *pointer) { return (uint)(size_t)pointer; }
INLINE void warp_barrier(void) { __asm__ volatile("bar.warp.sync -1;" ::: "memory"); }

// The nth barrier, for only so many units. Each waits there ("sync"), or only counts ("arrive").
#define MEET(how, nth, units) __asm__ volatile("bar." how " %0, %1;" :: "n"(nth), "n"(units) : "memory")

INLINE uint from_first_lane(uint value) {
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(value));
  return value;
}

// From the lane whose number differs in the bit `distance`.
INLINE uint from_opposite_lane(uint value, uint distance) {
  __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(distance));
  return value;
}

INLINE uint from_lane_of_quad(uint value, uint nth) {
  __asm__("shfl.sync.idx.b32 %0, %0, %1, 0x1c1f, -1;" : "+r"(value) : "r"(nth));
  return value;
}

// A harmless use of a value, without which the assembler would drop its load.
INLINE void keep_load(uint value) {
  __asm__ volatile("{ .reg .pred p; setp.eq.u32 p, %0, 12345; @p nanosleep.u32 0; }" :: "r"(value));
}

INLINE void prefetch_sector(global const uchar *from) {
  __asm__ volatile("prefetch.global.L2 [%0];" :: "l"(from));
}

// The copy engine and asynchronous multiplies see ordinary stores only after this.
INLINE void fence_stores(void) { __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory"); }
