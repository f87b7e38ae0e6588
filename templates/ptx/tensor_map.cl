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

#define MAP_SET(field, type, arguments, constraint, value)                          \
  __asm__ volatile(SM90A "tensormap.replace.tile." field ".shared::cta.b1024." type \
                         " [%0], " arguments ";\n" :: "r"(map), constraint(value) : "memory")
#define MAP_SET_DIMENSION(nth, extent, box)               \
  MAP_SET("global_dim", "b32", #nth ", %1", "r", extent); \
  MAP_SET("box_dim", "b32", #nth ", %1", "r", box);       \
  MAP_SET("element_stride", "b32", #nth ", %1", "r", 1)
// These fields take only immediates.
#define MAP_SET_IF(condition, field, value) if (condition) MAP_SET(field, "b32", "%1", "n", value)

// A whole plane calls this.
INLINE void build_tensor_map(const worker *self, box_shape box, global const uchar *buffer,
                             strides array, place size) {
  const uint map = shared_address(self->memory) + TENSOR_MAPS_AT + box.nth_map * TENSOR_MAP_BYTES;
  const uint bytes = box.element_bytes, word_bytes = bytes * box.word;
  __asm__ volatile("st.shared.u32 [%0], 0;" :: "r"(map + 4 * self->lane) : "memory");
  plane_barrier();
  if (self->lane == 0) {
    MAP_SET("global_address", "b64", "%1", "l", buffer + array.offset * bytes);
    MAP_SET("rank", "b32", "%1", "n", 3);
    MAP_SET_DIMENSION(0, max(along_of(size, box.col_major) / box.word, 1U), box.length / box.word);
    MAP_SET_DIMENSION(1, max(slice_of(size, box.col_major), 1U), box.slices);
    MAP_SET_DIMENSION(2, array.inner_stride ? self->sizes->inner_batches : 1, 1);
#if IS_INDEXED
    MAP_SET_DIMENSION(3, array.outer_stride ? (uint)self->sizes->extras[box.nth_map / 2] : 1, 1);
#else
    MAP_SET_DIMENSION(3, array.outer_stride ? self->sizes->outer_batches : 1, 1);
#endif
    MAP_SET("global_stride", "b64", "0, %1", "l", array.pitch * bytes);
    MAP_SET("global_stride", "b64", "1, %1", "l", array.inner_stride * bytes);
    MAP_SET("global_stride", "b64", "2, %1", "l", array.outer_stride * bytes);
    MAP_SET_IF(word_bytes == 2, "elemtype", 1);
#if MAPS_HAVE_WIDE_WORDS
    MAP_SET_IF(word_bytes == 4 && !box.rounds_to_tf32, "elemtype", 2);
    MAP_SET_IF(word_bytes == 4 && box.rounds_to_tf32, "elemtype", 11);
    MAP_SET_IF(word_bytes == 8, "elemtype", 4);
#endif
#if MAPS_SWIZZLE_NARROWLY
    MAP_SET_IF(box.swizzle_bits == 1, "swizzle_mode", 1);
    MAP_SET_IF(box.swizzle_bits == 2, "swizzle_mode", 2);
#endif
    MAP_SET_IF(box.swizzle_bits == 3, "swizzle_mode", 3);
  }
  plane_barrier();
  __asm__ volatile(
      "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned"
      " [%0], [%1], 128;" :: "l"(tensor_map(self, box)), "r"(map) : "memory");
  // After this and a barrier, any unit of the work-group may use it.
  __asm__ volatile("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;"
                   :: "l"(tensor_map(self, box)) : "memory");
#if EARLY_STAGES
  if (self->lane == 0) __asm__ volatile("prefetch.tensormap [%0];" :: "l"(tensor_map(self, box)));
#endif
}
