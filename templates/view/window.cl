// A window on an operand in global memory: a corner, and how much of the job lies beyond it.
typedef struct {
  global const uchar *origin;  // the element at the corner, or the packed block that holds it
  ulong pitch;                 // bytes from slice to slice
  uint phase;                  // the corner's place in its packed block
  int rows_left, cols_left;
  place at;  // the corner's place in the whole operand
  uint2 batch;
  const worker *owner;
} window;
