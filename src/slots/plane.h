// The plane slot: how a plane's lanes work together, and what one unit of it is.
#ifndef TW_SLOTS_PLANE_H
#define TW_SLOTS_PLANE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct tw_plane {
  const char *name;
  const char *fragment;
  uint32_t feature;            // the tw_feature that makes it the device's own; 0 if emulated
  uint32_t narrowest, widest;  // in units
  const char *sum_fragment;    // adds up across lanes in registers; NULL if it cannot
  bool sums_only_the_whole_plane;
} tw_plane;

enum { TW_PLANE_EMULATED, TW_PLANE_SUB_GROUP, TW_PLANE_NVIDIA, TW_PLANE_COUNT };

const tw_plane *tw_plane_at(uint32_t row);

// A unit is a GPU's lane, or a CPU's whole core. Either kind of kernel can run on a CPU device.
typedef struct tw_unit_kind {
  bool has_wide_vectors;  // so its tiles and lines follow the width of the device's registers
  bool needs_alignment;   // to load and store a line at full speed
  bool holds_lines;       // in registers, between fetching and storing them
  bool has_banks;         // in its local memory
  bool runs_in_waves;     // of many work-groups, which share the last-level cache
} tw_unit_kind;

const tw_unit_kind *tw_unit_kind_of(uint32_t plane_dim);

#endif
