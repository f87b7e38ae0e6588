INLINE window operand_move(window view, place by) { return move_window(view, by, OPERAND_STORAGE); }

INLINE window operand_open(const worker *self, region part) {
#if OPERAND_KEEPS_BLOCKS
  part.at = operand_in_bytes(part.at);
  part.size = operand_in_bytes(part.size);
#endif
#if OPERAND_IS_COMPLEX
  const region whole = {part.matrix, {0, 0}, place_add(part.at, part.size)};
  window view = open_window(self, self->operand, self->sizes->operand, whole,
                            (storage){OPERAND_COL_MAJOR, 1, OPERAND_BLOCK_BYTES});
  view.pitch /= 2;
  return operand_move(view, part.at);
#elif OPERAND_STAGES_START_BLOCKS
  window view = open_window(self, self->operand, self->sizes->operand, part, OPERAND_STORAGE);
  view.phase = 0;  // which the compiler cannot tell
  return view;
#else
  return open_window(self, self->operand, self->sizes->operand, part, OPERAND_STORAGE);
#endif
}

#if OPERAND_IS_COMPLEX
// Of the part behind the element at the corner.
INLINE input operand_part_address(window view) {
  const bool is_odd = slice_of(view.at, OPERAND_COL_MAJOR) % 2;
  const bool goes_back = OPERAND_IS_EXPANDED && along_of(view.at, OPERAND_COL_MAJOR) % 2;
  return view.address - (is_odd ? view.pitch + (goes_back ? 1 : -1) * OPERAND_BLOCK_BYTES : 0);
}

#endif
INLINE bool operand_covers_stage(window view) {
  return view.slices_left >= OPERAND_SLICES && view.along_left >= OPERAND_SLICE_LENGTH;
}
