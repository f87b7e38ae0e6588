// A window on the output, with C and the bias at the same corner.
typedef VECTOR(RESULT, SUM_RUN) result_run;

typedef struct {
  global OUT(bits) *out;
  global const C(bits) *c;
  global const BIAS(bits) *bias;
  ulong out_pitch, c_pitch;
  int rows_left, cols_left;
  place at;
  uint2 batch;
} output;

INLINE output move_output(output view, place by) {
  view.out += slice_of(by, OUT_COL_MAJOR) * view.out_pitch + along_of(by, OUT_COL_MAJOR);
  view.c += slice_of(by, OUT_COL_MAJOR) * view.c_pitch + along_of(by, OUT_COL_MAJOR);
  view.bias += BIAS_PER_COL ? by.col : by.row;
  view.rows_left -= by.row;
  view.cols_left -= by.col;
  view.at = place_add(view.at, by);
  return view;
}

INLINE output new_output(const worker *self, job work) {
  const output whole = {
      (global OUT(bits) *)self->out + batch_offset(self->sizes->out, work.batch),
      (global const C(bits) *)self->c + batch_offset(self->sizes->c, work.batch),
      (global const BIAS(bits) *)self->bias + batch_offset(self->sizes->bias, work.batch),
      self->sizes->out.pitch, self->sizes->c.pitch,
      work.is_spare ? 0 : work.at.row + work.rows, work.at.col + work.cols, {0, 0}, work.batch};
  return move_output(whole, work.at);
}

// Where planes disagree on this, PoCL can send them all the way of the first, past the edge.
INLINE bool patch_is_whole(output patch) {
  return (!ON_CPU || GROUP_UNITS == 1) && patch.rows_left >= PATCH_M && patch.cols_left >= PATCH_N;
}

// How many elements of the run at the corner exist.
INLINE int run_count(output run, bool guarded) {
  if (!guarded) return SUM_RUN;
  return run.rows_left <= 0 ? 0 : run.cols_left < SUM_RUN ? run.cols_left : SUM_RUN;
}

INLINE void store_run(output run, OUT(line) line, bool guarded) {
  const int count = run_count(run, guarded);
  if (count == SUM_RUN && !OUT_COL_MAJOR) {
    if (OUT_ALIGNMENT >= sizeof line)
      *(global OUT(line) *)run.out = line;
    else
      STORE_UNALIGNED(OUT(line), SUM_RUN, line, run.out);
  } else if (count > 0) {
    UNROLL_ON_GPU for (int i = 0; i < SUM_RUN; i++)
      if (i < count) run.out[i * (OUT_COL_MAJOR ? run.out_pitch : 1)] = PART(OUT(bits), line, i);
  }
}
