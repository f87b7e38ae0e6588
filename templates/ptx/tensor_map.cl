// A tensor map tells the copy engine the shape of a batch of matrices. OpenCL has no call that
// makes one, so each work-group drafts its own in local memory and publishes them in the workspace.
enum { LHS_MAP, RHS_MAP, OUT_MAP, MAP_COUNT, MAP_BYTES = 128 };

// The engine takes `grain` neighbouring elements as one.
typedef struct {
  uint element_bytes, grain, box_length, box_slices, swizzle_bits, rounds_to_tf32;
} tensor_shape;

INLINE global uchar *tensor_map(const worker *self, uint nth) {
  const ulong partial_bytes =
      (ulong)(self->sizes->jobs - self->sizes->whole_blocks) * PARTIAL_BYTES;
  return self->workspace + partial_bytes + (get_group_id(0) * MAP_COUNT + nth) * MAP_BYTES;
}

// A broadcast dimension has one entry.
INLINE uint2 tensor_batch(strides matrix, uint2 batch) {
  return (uint2)(matrix.outer_stride ? batch.x : 0, matrix.inner_stride ? batch.y : 0);
}

#define MAP_SET(field, type, arguments, constraint, value)                                         \
  __asm__ volatile(SM90A "tensormap.replace.tile." field ".shared::cta.b1024." type   \
                         " [%0], " arguments ";\n" :: "r"(draft), constraint(value) : "memory")
#define MAP_SET_DIMENSION(nth, extent, box)                \
  MAP_SET("global_dim", "b32", #nth ", %1", "r", extent);  \
  MAP_SET("box_dim", "b32", #nth ", %1", "r", box);        \
  MAP_SET("element_stride", "b32", #nth ", %1", "r", 1)
// These fields take only immediates.
#define MAP_SET_IF(condition, field, value) \
  if (condition) MAP_SET(field, "b32", "%1", "n", value)

// A whole plane calls this.
INLINE void build_tensor_map(const worker *self, uint nth, global const uchar *buffer,
                             strides matrix, place extents, uint col_major, tensor_shape shape) {
  const uint draft = shared_address(self->memory) + DRAFTS_AT + nth * MAP_BYTES;
  const uint bytes = shape.element_bytes, grain_bytes = bytes * shape.grain;
  __asm__ volatile("st.shared.u32 [%0], 0;" :: "r"(draft + 4 * self->lane) : "memory");
  plane_barrier();
  if (self->lane == 0) {
    MAP_SET("global_address", "b64", "%1", "l", buffer + matrix.offset * bytes);
    MAP_SET("rank", "b32", "%1", "n", 3);
    MAP_SET_DIMENSION(0, max(along_of(extents, col_major) / shape.grain, 1U),
                      shape.box_length / shape.grain);
    MAP_SET_DIMENSION(1, max(slice_of(extents, col_major), 1U), shape.box_slices);
    MAP_SET_DIMENSION(2, matrix.inner_stride ? self->sizes->inner_batches : 1, 1);
    MAP_SET_DIMENSION(3, matrix.outer_stride ? self->sizes->outer_batches : 1, 1);
    MAP_SET("global_stride", "b64", "0, %1", "l", matrix.pitch * bytes);
    MAP_SET("global_stride", "b64", "1, %1", "l", matrix.inner_stride * bytes);
    MAP_SET("global_stride", "b64", "2, %1", "l", matrix.outer_stride * bytes);
    MAP_SET_IF(grain_bytes == 2, "elemtype", 1);
    MAP_SET_IF(grain_bytes == 4 && !shape.rounds_to_tf32, "elemtype", 2);
    MAP_SET_IF(grain_bytes == 4 && shape.rounds_to_tf32, "elemtype", 11);
    MAP_SET_IF(grain_bytes == 8, "elemtype", 4);
    MAP_SET_IF(shape.swizzle_bits == 1, "swizzle_mode", 1);
    MAP_SET_IF(shape.swizzle_bits == 2, "swizzle_mode", 2);
    MAP_SET_IF(shape.swizzle_bits == 3, "swizzle_mode", 3);
  }
  plane_barrier();
  __asm__ volatile(
      "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned"
      " [%0], [%1], 128;" :: "l"(tensor_map(self, nth)), "r"(draft) : "memory");
}

INLINE void acquire_tensor_map(const worker *self, uint nth) {
  __asm__ volatile("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;"
                   :: "l"(tensor_map(self, nth)) : "memory");
}
