// A line that no other lane of the work-group wants. It passes the first cache by, and a miss
// fetches 256 bytes into the last, since memory gives long pieces faster.
INLINE uint4 read_once(global const uchar *from) {
  uint4 words;
  __asm__("ld.global.nc.L1::no_allocate.L2::256B.v4.u32 {%0, %1, %2, %3}, [%4];"
          : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w) : "l"(from));
  return words;
}
