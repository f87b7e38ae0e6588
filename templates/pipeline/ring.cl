// Double and multistage: a ring of buffers. While one is multiplied, the one that was multiplied
// last is loaded again, STAGES - 1 stages ahead, so that one wait a stage is enough.
typedef struct {
  cursor loading, multiplying;
  lhs_transit lhs;
  rhs_transit rhs;
  ring_slot filling, draining;
  int left;  // stages to multiply, the present one included
} ring;

// Copies that mask themselves need no branch, so they may run past the end, and where there are
// many multiplies they are spread between the first few steps.
#define ISSUE_STEPS(masks) \
  (!LOOKS_AHEAD || !(masks) || UNIT_SUMS < 32 ? 1 : TILE_STEPS > 4 ? 4 : TILE_STEPS - 1)

INLINE void ring_issue(const worker *self, ring *state, uint step, bool is_interior) {
  if (step == 0) sync_acquire(self, state->filling);
  if (step < ISSUE_STEPS(LHS_MASKS_LINES) &&
      (is_interior || state->left >= STAGES || LHS_MASKS_LINES))
    lhs_issue(self, &state->lhs, state->loading.lhs, state->filling,
              (share){step, ISSUE_STEPS(LHS_MASKS_LINES), is_interior});
  if (step < ISSUE_STEPS(RHS_MASKS_LINES) &&
      (is_interior || state->left >= STAGES || RHS_MASKS_LINES))
    rhs_issue(self, &state->rhs, state->loading.rhs, state->filling,
              (share){step, ISSUE_STEPS(RHS_MASKS_LINES), is_interior});
}

// Past the end this stores old lines again, into a buffer that nobody multiplies.
INLINE void ring_turn(const worker *self, ring *state) {
  lhs_commit(self, &state->lhs, state->loading.lhs, state->filling);
  rhs_commit(self, &state->rhs, state->loading.rhs, state->filling);
  sync_publish(self, state->filling);
  sync_release(self, state->draining);
  advance(&state->loading);
  advance(&state->multiplying);
  state->filling = state->draining;
  state->draining = next_slot(state->draining);
  sync_wait(self, &state->lhs, &state->rhs, state->draining, state->left > 1);
}

INLINE stage_pair ring_stages(const worker *self, const ring *state) {
  return stages_at(self, &state->multiplying, state->draining);
}

#if LOOKS_AHEAD
INLINE void ring_step(const worker *self, ring *state, tile_sums *sums, uint step,
                      tile_fragments *now, tile_fragments *next, bool is_interior) {
  ring_issue(self, state, step, is_interior);
  tile_load(self, next, ring_stages(self, state), step + 1, false);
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
  // After the last stage this reads an old one. Given a branch, LLVM sinks every multiply past it.
  tile_load(self, even, ring_stages(self, state), 0, false);
  tile_multiply(self, sums, &odd);
}

#endif
INLINE void multiply_job(const worker *self, job work, tile_sums *sums, ring_slot *slot) {
  ring state;
  state.loading = start_of(self, work);
  state.multiplying = start_of(self, work);
  state.filling = state.draining = *slot;
  state.left = stages_left(&state.loading);
  NO_UNROLL for (int ahead = 0; ahead < STAGES - 1; ahead++) {
    if (ahead < state.left) {
      load_stages(self, &state.loading, &state.lhs, &state.rhs, state.filling);
      advance(&state.loading);
    }
    sync_publish(self, state.filling);
    state.filling = next_slot(state.filling);
  }
  sync_wait(self, &state.lhs, &state.rhs, state.draining, state.left > 0);
#if LOOKS_AHEAD
  tile_fragments fragments;
  if (state.left > 0) tile_load(self, &fragments, ring_stages(self, &state), 0, false);
#if !ON_CPU && TEAMS == 1
  // While the loads are far from any edge, a loop with no guard and no branch does the work.
  if (state.loading.rows == STAGE_M && state.loading.cols == STAGE_N) {
    NO_UNROLL for (; state.left > STAGES; state.left--)
      ring_multiply(self, &state, sums, &fragments, true);
  }
#endif
  NO_UNROLL for (; state.left > 0; state.left--)
    ring_multiply(self, &state, sums, &fragments, false);
#else
  for (; state.left > 0; state.left--) {
    cpu_barrier();
    ring_issue(self, &state, 0, false);
    multiply_stages(self, sums, ring_stages(self, &state));
    tile_wait(sums);
    ring_turn(self, &state);
  }
#endif
  sync_drain();
  *slot = state.draining;
}
