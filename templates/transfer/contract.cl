// Transfer: how one line gets from global memory into the stage. Uses: view reader dtype ptx tile
// loader

#define OPERAND_LINE_BYTES 16  // or 4
#define OPERAND_SKIPS_FIRST_CACHE 1  // which only lines of 16 bytes can
#define OPERAND_PIECE 2        // elements of a line that are stored at once; or 4
#define OPERAND_STAGE_STORAGE float
#define OPERAND_HOLDS_LINES 1  // in registers, from issue to commit
#define OPERAND_LEAVES_ROUNDING 0  // to tf32, which the tile must then do
#define OPERAND_LEAVES_SIGNS 0     // of an expanded complex operand, likewise
#define OPERAND_MASKS_LINES 0  // past an edge, with no branch

// A variant defines what a unit keeps of its lines while they are under way,
typedef struct {
  uint opaque;
} operand_transit;
// starts one on its way to base + delta,
INLINE void operand_issue_line(operand_transit *transit, uint task, window line,
    operand_stage stage, place base, place delta, bool guarded);
// and if it holds lines, stores that one later.
INLINE void operand_commit_line(operand_transit *transit, uint task, operand_stage stage,
    place base, place delta);

// `store` gives this to those that pass through registers.
INLINE void operand_store_line(operand_stage stage, place base, place delta,
    OPERAND_STAGE(line) line);
