// Which of a loader's tasks to issue now, so that a pipeline can spread them between multiplies.
typedef struct {
  uint part, parts;
  uint are_interior;  // the pipeline knows that they cross no edge
} share;

#define ALL_TASKS ((share){0, 1, false})
