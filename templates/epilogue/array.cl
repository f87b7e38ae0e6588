// The values that go with a run, of an array that the caller's epilogue takes. One that is no
// matrix is a single slice.
INLINE VECTOR(RESULT, SUM_RUN) operand_read(const worker *self, output run, int count) {
#if OPERAND_IS_STAGED
  if (run.is_staged)
    return CONVERT(RESULT, SUM_RUN)(OPERAND(decode)(*(local const OPERAND(line) *)run.staged));
#endif
  const strides array = self->sizes->operand;
  const ulong pitch = OPERAND_IS_MATRIX ? array.pitch : 0;
  global const OPERAND(bits) *from =
      (global const OPERAND(bits) *)self->operand + matrix_offset(array, run.matrix) +
      slice_of(run.at, !OPERAND_RUNS_ARE_CONTIGUOUS) * pitch +
      along_of(run.at, !OPERAND_RUNS_ARE_CONTIGUOUS);
  return operand_read_added(from, OPERAND_RUNS_ARE_CONTIGUOUS ? 1 : pitch, count);
}
