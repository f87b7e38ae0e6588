// The transfer slot: the way by which a loader's elements reach the stage.
#ifndef TW_SLOTS_TRANSFER_H
#define TW_SLOTS_TRANSFER_H

#include <stdbool.h>
#include <stdint.h>

typedef struct tw_transfer {
  const char *name;
  const char *fragment;  // for one line; NULL where the loader is all that there is
  const char *loader;    // the fragment that calls it
  uint32_t feature;      // the tw_feature that it needs, if any
  bool has_stage;
  bool fetches;      // through the operand's view, so it can convert
  bool holds_lines;  // in registers, from issue to commit
  bool masks_lines;  // past an edge, with no branch
  bool uses_engine;  // one unit asks for whole boxes, which arrive at a gate, and rounded to tf32
} tw_transfer;

extern const tw_transfer tw_transfer_none, tw_transfer_registers, tw_transfer_copy,
    tw_transfer_group_copy, tw_transfer_cp_async, tw_transfer_engine;

#endif
