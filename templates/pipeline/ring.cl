// Double and multistage: a ring of buffers. While one is multiplied, the one that was multiplied
// last is loaded again, STAGES - 1 stages ahead, so that one barrier a stage is enough.
typedef struct {
  readers both;
  lhs_transit lhs;
  rhs_transit rhs;
  ring_slot filling, draining;
  int left;  // stages to multiply, the present one included
} ring;

// Copies that mask themselves need no branch, so they may run past the end, and where there are
// many multiplies they are spread between them.
#define ISSUE_STEPS(masks) (LOOKS_AHEAD && (masks) && UNIT_SUMS >= 32 ? TILE_STEPS - 1 : 1)

INLINE void ring_issue(const worker *self, ring *state, uint step, bool is_interior) {
  const bool more = is_interior || state->left >= STAGES;
  const share lhs = {step, ISSUE_STEPS(LHS_TRANSFER_MASKS), is_interior};
  const share rhs = {step, ISSUE_STEPS(RHS_TRANSFER_MASKS), is_interior};
  if (step < lhs.parts && (more || LHS_TRANSFER_MASKS))
    lhs_issue_stage(self, &state->both.lhs, &state->lhs, state->filling, lhs);
  if (step < rhs.parts && (more || RHS_TRANSFER_MASKS))
    rhs_issue_stage(self, &state->both.rhs, &state->rhs, state->filling, rhs);
}

INLINE void ring_wait(const worker *self, ring *state, bool issued) {
  WAIT_FOR_COPIES(STAGES - 2);
  lhs_wait(self, &state->lhs, state->draining, issued);
  rhs_wait(self, &state->rhs, state->draining, issued);
  publish_stores();
  group_barrier();
}

// Past the end this stores old lines again, into a buffer that nobody multiplies.
INLINE void ring_turn(const worker *self, ring *state) {
  lhs_commit_stage(self, &state->both.lhs, &state->lhs, state->filling);
  rhs_commit_stage(self, &state->both.rhs, &state->rhs, state->filling);
  COMMIT_COPIES();
  advance_views(&state->both);
  state->filling = state->draining;
  state->draining = next_slot(state->draining);
  ring_wait(self, state, state->left > 1);
}

INLINE void ring_step(const worker *self, ring *state, tile_sums *sums, uint step,
                      tile_fragments *now, tile_fragments *next, bool is_interior) {
  ring_issue(self, state, step, is_interior);
  tile_load(self, next, stages_of(self, &state->both, state->draining), step + 1);
  tile_multiply(self, sums, now);
}

// Each step's fragments load during the step before, so the ring turns before the last multiply.
INLINE void ring_multiply(const worker *self, ring *state, tile_sums *sums, tile_fragments *even,
                          bool is_interior) {
  tile_fragments odd;
  cpu_barrier();
  ring_step(self, state, sums, 0, even, &odd, is_interior);
  UNROLL for (int pair = 1; pair < TILE_STEPS / 2; pair++) {
    ring_step(self, state, sums, 2 * pair - 1, &odd, even, is_interior);
    ring_step(self, state, sums, 2 * pair, even, &odd, is_interior);
  }
  ring_turn(self, state);
  if (is_interior || state->left > 1)
    tile_load(self, even, stages_of(self, &state->both, state->draining), 0);
  tile_multiply(self, sums, &odd);
}

INLINE void multiply_job(const worker *self, job work, tile_sums *sums, ring_slot *slot) {
  ring state;
  state.both = new_readers(self, work);
  state.filling = state.draining = *slot;
  state.left = stage_count(work);
  NO_UNROLL for (int ahead = 0; ahead < STAGES - 1; ahead++) {
    if (ahead < state.left) load_stages(self, &state.both, &state.lhs, &state.rhs, state.filling);
    COMMIT_COPIES();
    state.filling = next_slot(state.filling);
  }
  ring_wait(self, &state, state.left > 0);
#if LOOKS_AHEAD
  tile_fragments fragments;
  if (state.left > 0) tile_load(self, &fragments, stages_of(self, &state.both, state.draining), 0);
  // While the loads are far from any edge, a loop with no guard and no branch does the work.
  if (!ON_CPU && TEAMS == 1 && work.rows == STAGE_M && work.cols == STAGE_N) {
    NO_UNROLL for (; state.left > STAGES; state.left--)
      ring_multiply(self, &state, sums, &fragments, true);
  }
  NO_UNROLL for (; state.left > 0; state.left--)
    ring_multiply(self, &state, sums, &fragments, false);
#else
  for (; state.left > 0; state.left--) {
    cpu_barrier();
    ring_issue(self, &state, 0, false);
    multiply_stages(self, sums, &state.both, state.draining);
    tile_wait(sums, true);
    ring_turn(self, &state);
  }
#endif
  WAIT_FOR_COPIES(0);
  *slot = state.draining;
}
