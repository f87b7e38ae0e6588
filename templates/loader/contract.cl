// Loader: who moves which part of a stage. Uses: view reader transfer tiling ptx sync tile
// schedule

#define OPERAND_TASKS 4  // a unit's lines, or the copy engine's boxes
#define OPERAND_UNROLL UNROLL_ON_GPU
#define OPERAND_WALK(name) sample_##name
#define OPERAND_WALK_ORDER(name) sample_##name  // the tiling whose order the walk follows
#define OPERAND_WALK_SHAPE ((walk_shape){OPERAND_SHAPE, 4, 0, 4, 32})
#define OPERAND_WALK_IS_REGULAR 1  // every unit's lines are the same distances apart
#define OPERAND_USES_ENGINE 1
#define OPERAND_BOX ((box_shape){0, 0, 4, 1, 16, 64, 0, 0, 1})
#define OPERAND_ISSUER 0  // the loading unit that asks the engine
#define OPERAND_OUTER m

#include "share.cl"
#include "boxes.cl"

// A variant loads in two halves, and a pipeline may multiply in between. Once the synchronisation
// slot has waited for the buffer it is whole. Past k it holds zeros, and past m or n anything.
INLINE void operand_issue(const worker *self, operand_transit *transit, window view,
    ring_slot slot, share tasks);
INLINE void operand_commit(const worker *self, operand_transit *transit, window view,
    ring_slot slot);
// For a loader that counts its own arrivals.
INLINE void operand_wait(const worker *self, operand_transit *transit, ring_slot slot);
// For one that uses the copy engine, whose tensor maps are built before any job.
INLINE boxed_array operand_boxes(const worker *self);
INLINE window operand_unskewed(window view);  // where the box starts

// A loader of lines needs only a walk, with its own name for `sample`. The host compiles these too.
#include "walk.cl"
INLINE uint sample_task_count(walk_shape walk);
INLINE walk_step sample_step(walk_shape walk, uint unit, uint task);
