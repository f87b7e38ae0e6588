// What one unit knows: the call, its team's local memory, and its own place in the work-group.
typedef global const uchar *input;

// Where a search for a block's group may start: at this group, its first row and its first block.
typedef struct {
  uint group, row, block;
} group_mark;

typedef struct {
  const problem *sizes;  // a copy would not stay in registers
  RESULT alpha, beta;
  global uchar *out;
  input INPUTS;
#if USES_WORKSPACE
  global uchar *workspace;
#endif
  local uchar *memory;
  uint team, unit, plane, lane;
#if RESUMES_SEARCH
  group_mark *mark;  // of the unit's last job
#endif
} worker;

// A unit's number among those that load.
INLINE uint load_unit(const worker *self) { return self->unit - FIRST_LOAD_UNIT; }

// Some compilers fail on a barrier in a work-group of one unit, which needs none.
INLINE void group_barrier(void) {
#if GROUP_UNITS > 1
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}
