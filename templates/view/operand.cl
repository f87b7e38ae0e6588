// Moves a window over one operand. "Outer" is m for Lhs and n for Rhs.
// Where blocks stay packed in the stage, windows and loaders count k in bytes.
#define OPERAND_STORED(k) ((k) / OPERAND_PACKED_ELEMENTS * OPERAND_PACKED_BYTES)
#define OPERAND_ROWS (OPERAND_IS_LHS ? STAGE_M : OPERAND_STORED(STAGE_K))
#define OPERAND_COLS (OPERAND_IS_LHS ? OPERAND_STORED(STAGE_K) : STAGE_N)
#define OPERAND_SLICES (OPERAND_GLOBAL_COL_MAJOR ? OPERAND_COLS : OPERAND_ROWS)
#define OPERAND_SLICE_LENGTH (OPERAND_GLOBAL_COL_MAJOR ? OPERAND_ROWS : OPERAND_COLS)

INLINE place operand_place(uint outer, uint k) {
  return OPERAND_IS_LHS ? place_at(outer, k) : place_at(k, outer);
}

INLINE int operand_slices_left(window view) {
  return OPERAND_GLOBAL_COL_MAJOR ? view.cols_left : view.rows_left;
}

INLINE int operand_along_left(window view) {
  return OPERAND_GLOBAL_COL_MAJOR ? view.rows_left : view.cols_left;
}

INLINE bool operand_covers_stage(window view) {
  return view.rows_left >= OPERAND_ROWS && view.cols_left >= OPERAND_COLS;
}

// How many elements of the line at the corner exist.
INLINE int operand_line_count(window line, bool guarded) {
  if (!guarded) return OPERAND_LINE;
  const int left = operand_along_left(line);
  const int count = left >= OPERAND_LINE ? OPERAND_LINE : left > 0 ? left : 0;
  return operand_slices_left(line) > 0 ? count : 0;
}

INLINE window operand_move(window view, place by) {
  const uint along = view.phase + along_of(by, OPERAND_GLOBAL_COL_MAJOR);
  view.origin += slice_of(by, OPERAND_GLOBAL_COL_MAJOR) * view.pitch;
  view.origin += (ulong)(along / OPERAND_BLOCK_ELEMENTS) * OPERAND_BLOCK_BYTES;
  view.phase = along % OPERAND_BLOCK_ELEMENTS;
  view.rows_left -= by.row;
  view.cols_left -= by.col;
  view.at = place_add(view.at, by);
  return view;
}

// Moves by whole stages, after which the phase is often known to be 0.
INLINE window operand_move_stages(window view, place by) {
  view = operand_move(view, by);
  if (OPERAND_SLICE_LENGTH % OPERAND_BLOCK_ELEMENTS == 0) view.phase = 0;
  return view;
}

INLINE window operand_new_window(const worker *self, job work) {
  const strides matrix = self->sizes->operand;
  const uint unit_bytes = OPERAND_BLOCK_ELEMENTS == 1 ? OPERAND_BLOCK_BYTES : 1;
  const place corner =
      operand_place(OPERAND_IS_LHS ? work.at.row : work.at.col, OPERAND_STORED(work.k));
  const place end = place_add(
      corner, operand_place(OPERAND_IS_LHS ? work.rows : work.cols, OPERAND_STORED(work.depth)));
  const window whole = {self->operand + batch_offset(matrix, work.batch) * unit_bytes,
                        matrix.pitch * unit_bytes, 0, end.row, end.col, {0, 0}, work.batch, self};
  return operand_move_stages(whole, corner);
}
