// A window on an operand in global memory: a corner, and how much of the job lies beyond it.
typedef struct {
  global const uchar *address;  // of the element at the corner, or of the block that holds it
  ulong pitch;                  // bytes from slice to slice
  int slices_left, along_left;
#if HAS_PACKED_OPERAND
  uint phase;  // the corner's place in its block
#endif
#if WINDOWS_KNOW_PLACE
  place at;
  uint2 matrix;
  const worker *owner;
#endif
} window;

// How an operand's elements lie. A block is one element, unless the type is packed.
typedef struct {
  uint col_major, block_elements, block_bytes;
} storage;

INLINE window move_window(window view, place by, storage form) {
  const uint slices = slice_of(by, form.col_major), along = along_of(by, form.col_major);
#if HAS_PACKED_OPERAND
  view.address += slices * view.pitch;
  view.address += (ulong)((view.phase + along) / form.block_elements) * form.block_bytes;
  view.phase = (view.phase + along) % form.block_elements;
#else
  view.address += slices * view.pitch;
  view.address += (ulong)along * form.block_bytes;
#endif
  view.slices_left -= slices;
  view.along_left -= along;
#if WINDOWS_KNOW_PLACE
  view.at = place_add(view.at, by);
#endif
  return view;
}

INLINE window open_window(const worker *self, input buffer, strides array, region part,
                          storage form) {
  const uint step = form.block_elements == 1 ? form.block_bytes : 1;
  const place end = place_add(part.at, part.size);
  window whole = {buffer + matrix_offset(array, part.matrix) * step, array.pitch * step,
                  slice_of(end, form.col_major), along_of(end, form.col_major)};
#if WINDOWS_KNOW_PLACE
  whole.matrix = part.matrix;
  whole.owner = self;
#endif
  return move_window(whole, part.at, form);
}

// How many elements exist of a line of this length at the corner.
INLINE int line_count(window line, int length, bool guarded) {
  if (!guarded) return length;
  const int count = line.along_left >= length ? length : line.along_left > 0 ? line.along_left : 0;
  return line.slices_left > 0 ? count : 0;
}
