// Double and multistage: a ring of buffers. While one is multiplied, the one that was multiplied
// last is loaded again, STAGES - 1 stages ahead, so that one barrier a stage is enough.
typedef struct {
  readers both;
  lhs_transit lhs;
  rhs_transit rhs;
  ring_slot filling, draining;
  int left;  // stages to multiply, the present one included
} ring;

// Copies that mask themselves need no branch, so they are spread between the multiplies, and they
// may run past the end.
#define ISSUE_STEPS(masks) (LOOKS_AHEAD && (masks) ? TILE_STEPS - 1 : 1)

INLINE void ring_issue(const worker *self, ring *state, uint step) {
  const bool more = state->left >= STAGES;
  if (step < ISSUE_STEPS(LHS_TRANSFER_MASKS) && (more || LHS_TRANSFER_MASKS))
    lhs_issue_stage(self, &state->both.lhs, &state->lhs, state->filling, step, ISSUE_STEPS(LHS_TRANSFER_MASKS));
  if (step < ISSUE_STEPS(RHS_TRANSFER_MASKS) && (more || RHS_TRANSFER_MASKS))
    rhs_issue_stage(self, &state->both.rhs, &state->rhs, state->filling, step, ISSUE_STEPS(RHS_TRANSFER_MASKS));
}

INLINE void ring_wait(const worker *self, ring *state, bool issued) {
  WAIT_FOR_COPIES(STAGES - 2);
  lhs_wait(self, &state->lhs, state->draining, issued);
  rhs_wait(self, &state->rhs, state->draining, issued);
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

INLINE void multiply_job(const worker *self, job work, tile_sums *sums, ring_slot *slot) {
  ring state;
  state.both = new_readers(self, work);
  state.filling = state.draining = *slot;
  state.left = stage_count(work);
  for (int ahead = 0; ahead < STAGES - 1; ahead++) {
    if (ahead < state.left) load_stages(self, &state.both, &state.lhs, &state.rhs, state.filling);
    COMMIT_COPIES();
    state.filling = next_slot(state.filling);
  }
  ring_wait(self, &state, state.left > 0);
#if LOOKS_AHEAD
  // Each step's fragments load during the step before, so the ring turns before the last multiply.
  tile_fragments fragments[2];
  tile_load(self, &fragments[0], stages_of(self, &state.both, state.draining), 0);
  for (; state.left > 0; state.left--) {
    UNROLL for (uint step = 0; step < TILE_STEPS; step++) {
      ring_issue(self, &state, step);
      if (step == TILE_STEPS - 1) ring_turn(self, &state);
      tile_load(self, &fragments[(step + 1) % 2], stages_of(self, &state.both, state.draining),
                (step + 1) % TILE_STEPS);
      tile_multiply(self, sums, &fragments[step % 2]);
    }
  }
#else
  for (; state.left > 0; state.left--) {
    ring_issue(self, &state, 0);
    multiply_stages(self, sums, &state.both, state.draining);
    tile_wait(sums, true);
    ring_turn(self, &state);
  }
#endif
  WAIT_FOR_COPIES(0);
  *slot = state.draining;
}
