// The reader of a staged operand: its window runs ahead of the multiplies.
typedef struct {
  window view;
  operand_job mine;
} operand_reader;

INLINE operand_reader operand_new_reader(const worker *self, job work) {
  const operand_reader reader = {operand_new_window(self, work), operand_new_job(self)};
  return reader;
}

INLINE void operand_issue_stage(const worker *self, const operand_reader *reader,
                                operand_transit *transit, ring_slot slot, share tasks) {
  operand_issue(self, reader->mine, transit, reader->view, slot, tasks);
}

INLINE void operand_commit_stage(const worker *self, const operand_reader *reader,
                                 operand_transit *transit, ring_slot slot) {
  operand_commit(self, reader->mine, transit, slot);
}

INLINE void operand_advance_view(operand_reader *reader) {
  reader->view = operand_move_stages(reader->view, operand_place(0, OPERAND_STORED(STAGE_K)));
}

INLINE operand_stage operand_stage_of(const worker *self, const operand_reader *reader,
                                      ring_slot slot) {
  return operand_buffer(self, slot);
}

INLINE void operand_release_stage(operand_reader *reader) {}
