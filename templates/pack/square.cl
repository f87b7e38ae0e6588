// A square is read an element at a time, so that it may lie anywhere, and is written in whole lines.
// In between it lies in the copy's layout, with a word after each slice to spread it over the banks.
#define OPERAND_PACK_PITCH \
  (OPERAND_PACK_SIDE + (uint)(sizeof(OPERAND_PACK_WORD) / sizeof(OPERAND_PACKED(bits))))

// A matrix that a batch repeats is copied once.
INLINE region operand_square(const problem *sizes, uint nth) {
  const place size = operand_place(OPERAND_IS_LHS ? sizes->m : sizes->n, sizes->k);
  const uint across = (along_of(size, OPERAND_SOURCE_COL_MAJOR) - 1) / OPERAND_PACK_SIDE + 1;
  const uint down = (slice_of(size, OPERAND_SOURCE_COL_MAJOR) - 1) / OPERAND_PACK_SIDE + 1;
  const uint inner = sizes->operand.inner_stride ? sizes->inner_batches : 1;
  const uint matrix = nth / across / down;
  const place at = place_in_slice(nth / across % down * OPERAND_PACK_SIDE,
                                  nth % across * OPERAND_PACK_SIDE, OPERAND_SOURCE_COL_MAJOR);
  return (region){(uint2)(matrix / inner, matrix % inner), at,
                  {size.row - at.row, size.col - at.col}};
}

INLINE void operand_pack_read(const problem *sizes, input source, local uchar *memory, uint nth) {
  enum { STEP = PACK_UNITS / OPERAND_PACK_SIDE, TASKS = OPERAND_PACK_SIDE / STEP };
  const region square = operand_square(sizes, nth);
  const strides array = sizes->operand_source;
  const uint slice = get_local_id(0) / OPERAND_PACK_SIDE, along = get_local_id(0) % OPERAND_PACK_SIDE;
  const uint slices = along < along_of(square.size, OPERAND_SOURCE_COL_MAJOR)
                          ? slice_of(square.size, OPERAND_SOURCE_COL_MAJOR) : 0;
  OPERAND_SOURCE(line) held[TASKS];
#if OPERAND_SOURCE_IS_COMPLEX
  global const OPERAND_SOURCE(bits) *from =
      (global const OPERAND_SOURCE(bits) *)source + matrix_offset(array, square.matrix);
  UNROLL_ON_GPU for (uint task = 0; task < TASKS; task++) {
    const uint row = slice_of(square.at, OPERAND_SOURCE_COL_MAJOR) + slice + task * STEP;
    const uint col = along_of(square.at, OPERAND_SOURCE_COL_MAJOR) + along;
    const ulong at = part_index(array.pitch, row, col, OPERAND_SOURCE_IS_EXPANDED);
    held[task] = slice + task * STEP < slices ? from[at] : 0;
    if (OPERAND_SOURCE_IS_EXPANDED && part_signs(sizes, row, col) & 1) held[task] = -held[task];
  }
#else
  global const OPERAND_SOURCE(bits) *from =
      (global const OPERAND_SOURCE(bits) *)source + matrix_offset(array, square.matrix) +
      (slice_of(square.at, OPERAND_SOURCE_COL_MAJOR) + slice) * array.pitch +
      along_of(square.at, OPERAND_SOURCE_COL_MAJOR) + along;
  UNROLL_ON_GPU for (uint task = 0; task < TASKS; task++)
    held[task] = slice + task * STEP < slices ? from[task * STEP * array.pitch] : 0;
#endif
  UNROLL_ON_GPU for (uint task = 0; task < TASKS; task++) {
    const place at = place_in_slice(slice + task * STEP, along, OPERAND_SOURCE_COL_MAJOR);
    local OPERAND_PACKED(bits) *to = (local OPERAND_PACKED(bits) *)memory +
        slice_of(at, OPERAND_COL_MAJOR) * OPERAND_PACK_PITCH + along_of(at, OPERAND_COL_MAJOR);
#if OPERAND_PACK_CONVERTS
    *to = OPERAND_PACKED(encode)(OPERAND_SOURCE(decode)(held[task]));
#else
    *to = held[task];
#endif
  }
}

// The copy's slices end in whole lines.
INLINE void operand_pack_write(const problem *sizes, input source, global uchar *workspace,
    local uchar *memory, uint nth) {
  enum { LINE = 16 / sizeof(OPERAND_PACKED(bits)), SLICE_LINES = OPERAND_PACK_SIDE / LINE };
  const region square = operand_square(sizes, nth);
  const strides array = sizes->operand;
  global OPERAND_PACKED(bits) *to =
      (global OPERAND_PACKED(bits) *)workspace + matrix_offset(array, square.matrix) +
      slice_of(square.at, OPERAND_COL_MAJOR) * array.pitch + along_of(square.at, OPERAND_COL_MAJOR);
  UNROLL_ON_GPU for (uint first = 0; first < OPERAND_PACK_SIDE * SLICE_LINES; first += PACK_UNITS) {
    const uint line = first + get_local_id(0);
    const uint slice = line / SLICE_LINES, along = line % SLICE_LINES * LINE;
    local const OPERAND_PACK_WORD *from = (local const OPERAND_PACK_WORD *)(
        (local OPERAND_PACKED(bits) *)memory + slice * OPERAND_PACK_PITCH + along);
    if (slice < slice_of(square.size, OPERAND_COL_MAJOR) &&
        along < along_of(square.size, OPERAND_COL_MAJOR))
      *(global uint4 *)(to + slice * array.pitch + along) = as_uint4(OPERAND_PACK_LOAD(0, from));
  }
}
