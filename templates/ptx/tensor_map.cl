// A tensor map tells the copy engine the shape of an array of matrices. OpenCL has no call that
// makes one, so each work-group writes its own in local memory, and copies them to the workspace.
typedef struct {
  uint nth_map, col_major, element_bytes;
  uint word;  // the engine takes so many neighbouring elements as one
  uint length, slices, swizzle_bits, rounds_to_tf32, is_along_k;
} box_shape;

INLINE global uchar *tensor_map(const worker *self, box_shape box) {
  return self->workspace + schedule_workspace_bytes(self) +
         (get_group_id(0) * TENSOR_MAPS + box.nth_map) * TENSOR_MAP_BYTES;
}

INLINE bool is_stream(const worker *self, box_shape box) { return self->sizes->streams >> box.nth_map / 2 & 1; }

// A whole plane calls this, and after a barrier any unit may use the map. The fields lie where
// `tensormap.replace` puts them on sm_90, which takes half a microsecond to set them one by one.
INLINE void build_tensor_map(const worker *self, box_shape box, input buffer, strides array, place size) {
  local uint4 *map = (local uint4 *)(self->memory + TENSOR_MAPS_AT + box.nth_map * TENSOR_MAP_BYTES);
  const uint bytes = box.element_bytes, rank = 3, type = box.rounds_to_tf32 ? 0x207 : bytes * box.word / 2;
  // Memory gives a stream faster in long pieces, so a miss then fetches 32 << piece bytes.
  const uint piece = !is_stream(self, box) ? 0 : !box.swizzle_bits && box.length < 256 ? 2 : 3;
  const ulong4 steps = (ulong4)(array.pitch, array.inner_stride, array.outer_stride, 0) * bytes / 16;
  const uint4 low = convert_uint4(steps), high = convert_uint4(steps >> 32) & 15;
  map[0] = (uint4)(as_uint2((ulong)(buffer + array.offset * bytes)),
                   rank << 4 | type << 7 | box.swizzle_bits << 13 | piece << 17, low.x);
  map[1] = (uint4)(low.y, low.z, 0, high.x | high.y << 4 | high.z << 8);
  map[2] = sub_sat((uint4)(along_of(size, box.col_major) / box.word, slice_of(size, box.col_major),
                           array.inner_stride ? self->sizes->inner_batches : 1,
#if IS_INDEXED
                           array.outer_stride ? (uint)self->sizes->extras[box.nth_map / 2] : 1), (uint4)1);
#else
                           array.outer_stride ? self->sizes->outer_batches : 1), (uint4)1);
#endif
  map[3] = (uint4)(0, (box.length / box.word - 1) << 24, box.slices - 1, 0);
  map[4 + self->lane % 4] = 0;
  plane_barrier();
  __asm__ volatile(
      "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], 128;"
      " fence.proxy.tensormap::generic.acquire.gpu [%0], 128;"
      :: "l"(tensor_map(self, box)), "r"(shared_address((local uchar *)map)) : "memory");
  if (self->lane == 0) __asm__ volatile("prefetch.tensormap [%0];" :: "l"(tensor_map(self, box)));
}
