// A window on the output, with what the epilogue adds at the same corner.
typedef struct {
  global OUT(bits) *out;
  global const C(bits) *c;
  ulong out_pitch, c_pitch;
  int rows_left, cols_left;
#if HAS_BIAS
  global const BIAS(bits) *bias;
#endif
#if OUTPUT_KNOWS_PLACE
  place at;
  uint2 matrix;
#endif
#if STAGES_ARRAY
  bool is_staged;
  local const uchar *staged;
#endif
#if HAS_ALPHAS
  VECTOR(RESULT, FACTOR_PARTS) alpha;
#endif
#if HAS_BETAS
  VECTOR(RESULT, FACTOR_PARTS) beta;
#endif
} output;

INLINE output move_output(output view, place by) {
  view.out += slice_of(by, OUT_COL_MAJOR) * view.out_pitch + along_of(by, OUT_COL_MAJOR);
  view.c += slice_of(by, OUT_COL_MAJOR) * view.c_pitch + along_of(by, OUT_COL_MAJOR);
  view.rows_left -= by.row;
  view.cols_left -= by.col;
#if HAS_BIAS
  view.bias += BIAS_PER_COL ? by.col : by.row * FACTOR_PARTS;
#endif
#if OUTPUT_KNOWS_PLACE
  view.at = place_add(view.at, by);
#endif
#if STAGES_ARRAY
  view.staged += by.row * ARRAY_STAGE_PITCH + by.col * ARRAY_ELEMENT_BYTES;
#endif
  return view;
}

INLINE output open_output(const worker *self, region part) {
  const strides out = self->sizes->out, c = self->sizes->c;
#if IS_INDEXED
  const uint2 matrix = out_matrix(self, part.matrix);
  output whole = {(global OUT(bits) *)self->out + matrix_offset(out, matrix),
                  (global const C(bits) *)self->c + matrix_offset(c, matrix),
#else
  output whole = {(global OUT(bits) *)self->out + matrix_offset(out, part.matrix),
                  (global const C(bits) *)self->c + matrix_offset(c, part.matrix),
#endif
                  out.pitch, c.pitch, part.at.row + part.size.row, part.at.col + part.size.col};
#if HAS_ALPHAS
  if (self->alpha != 0)
    whole.alpha = JOIN(vload, FACTOR_PARTS)(
        0, (global const RESULT *)self->alphas + matrix_offset(self->sizes->alphas, part.matrix));
#endif
#if HAS_BETAS
  if (self->beta != 0)
    whole.beta = JOIN(vload, FACTOR_PARTS)(
        0, (global const RESULT *)self->betas + matrix_offset(self->sizes->betas, part.matrix));
#endif
#if HAS_BIAS && IS_INDEXED
  const uint2 owner = BIAS_PER_COL ? rhs_matrix(self, part.matrix) : lhs_matrix(self, part.matrix);
  whole.bias = (global const BIAS(bits) *)self->bias + matrix_offset(self->sizes->bias, owner);
#elif HAS_BIAS
  whole.bias = (global const BIAS(bits) *)self->bias + matrix_offset(self->sizes->bias, part.matrix);
#endif
#if OUTPUT_KNOWS_PLACE
  whole.matrix = part.matrix;
#endif
  return move_output(whole, part.at);
}

INLINE bool patch_is_whole(output patch) {
#if ON_CPU && GROUP_UNITS > 1
  // Where planes disagree on this, PoCL can send them all the way of the first, past the edge.
  return false;
#else
  return patch.rows_left >= PATCH_M && patch.cols_left >= PATCH_N;
#endif
}

// How many elements of the run at the corner exist.
INLINE int run_count(output run, bool guarded) {
  if (!guarded) return SUM_RUN;
  return run.rows_left <= 0 ? 0 : run.cols_left < SUM_RUN ? run.cols_left : SUM_RUN;
}

INLINE void store_run(output run, OUT(line) line, bool guarded) {
  const int count = run_count(run, guarded);
  if (count == SUM_RUN && !OUT_COL_MAJOR) {
#if OUT_RUNS_ARE_ALIGNED
    *(global OUT(line) *)run.out = line;
#elif ON_CPU
    UNALIGNED(OUT(line), run.out) = line;
#else
    JOIN(vstore, SUM_RUN)(line, 0, run.out);
#endif
  } else if (count > 0) {
    UNROLL_ON_GPU for (int i = 0; i < SUM_RUN; i++)
      if (i < count) run.out[i * (OUT_COL_MAJOR ? run.out_pitch : 1)] = PART(OUT(bits), line, i);
  }
}
