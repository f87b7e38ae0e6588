// What one unit knows: the call, its own place in the work-group, and its team's local memory.
#define MULTIPLY_UNITS (PLANES * PLANE_DIM)
#define TEAM_UNITS (MULTIPLY_UNITS + LOAD_PLANES * PLANE_DIM)
#define GROUP_UNITS (TEAMS * TEAM_UNITS)
#define LOADING_PLANES (LOAD_PLANES ? LOAD_PLANES : PLANES)

typedef struct {
  const problem *sizes;  // a copy would not stay in registers
  RESULT alpha, beta;
  global const uchar *lhs, *rhs, *c, *bias;
  global const uchar *lhs_scales, *lhs_zero_points, *rhs_scales, *rhs_zero_points;
  global uchar *out, *workspace;
  local uchar *memory;
  uint team, unit, plane, lane;
  uint load_unit;  // counts among the units that load
} worker;

#define PARAMETERS                                                                          \
  problem sizes, RESULT alpha, RESULT beta, global const uchar *restrict lhs,               \
      global const uchar *restrict rhs, global const uchar *c, global uchar *out,           \
      global uchar *workspace, global const uchar *bias, global const uchar *lhs_scales,    \
      global const uchar *lhs_zero_points, global const uchar *rhs_scales,                  \
      global const uchar *rhs_zero_points

#define WORKER_OF_PARAMETERS                                                                \
  {                                                                                         \
    &sizes, alpha, beta, lhs, rhs, c, bias, lhs_scales, lhs_zero_points, rhs_scales,         \
        rhs_zero_points, out, workspace, 0, 0, 0, 0, 0, 0                                   \
  }

// Some compilers fail on a barrier in a work-group of one unit, which needs none.
INLINE void group_barrier(void) {
#if GROUP_UNITS > 1
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

// PoCL sends every unit the way of the first, in code that can lead to more than one barrier. So on
// a CPU, code that diverges lies between two barriers, with no loop's exit between them.
INLINE void cpu_barrier(void) {
  if (ON_CPU) group_barrier();
}

// A buffer of the stage, and the parity of the number of times that the ring has gone round.
typedef struct {
  uint buffer, phase;
} ring_slot;

INLINE ring_slot next_slot(ring_slot slot) {
  const bool wraps = slot.buffer == STAGES - 1;
  const ring_slot next = {wraps ? 0 : slot.buffer + 1, slot.phase ^ (wraps ? 1 : 0)};
  return next;
}

// Which of a loader's tasks to issue now, so that a pipeline can spread them between multiplies.
typedef struct {
  uint part, parts;
  uint are_interior;  // the pipeline knows that they cross no edge
} share;

INLINE share all_tasks(void) {
  const share tasks = {0, 1, false};
  return tasks;
}
