// The tile slot: how one small multiply is done. Each variant is one descriptor in tiles/, and one
// row in src/meson.build. Its fragments meet templates/tile/contract.cl.
#ifndef TW_SLOTS_TILE_H
#define TW_SLOTS_TILE_H

#include "slots/draft.h"
#include "slots/outline.h"
#include "slots/place.h"
#include "variants.h"

// One form of a vendor's matrix instruction.
typedef struct tw_instruction {
  tw_feature feature;
  tw_feature fp8_feature;  // that 8-bit floats need as well, if any
  uint32_t plane_dim, m, n;
  uint32_t k_bytes;  // f64 has the depth of f32
  uint32_t sum_run;
  uint32_t word_bytes[2];  // of a fragment's words, by side
  uint32_t copies;         // lanes that hold each element of Lhs and Rhs
  tw_dtype dtypes[8];
} tw_instruction;

// A small problem whose kernel leans on one vendor feature, and on no higher tw_feature bit. A and
// C are row-major, B is column-major, and the shape is ragged and several stages deep.
typedef struct tw_feature_trial {
  tw_feature feature;
  uint32_t m, n, k;
  tw_dtype dtype;
  const char *config;
} tw_feature_trial;

#define TW_TRIAL_BLOCK "stage_m=64,stage_n=64,split_k=0,swap=off"

typedef struct tw_tile {
  const char *name;
  // Config text may mean another tile by this name, where `means_other` says so.
  const struct tw_tile *other;
  bool (*means_other)(uint32_t plane_dim, uint32_t features);

  // A matrix tile's forms. It multiplies the stages' own type, and fixes which lane holds what.
  const tw_instruction *instructions;
  const char *layout_fragment, *holders_fragment;  // with these it can be emulated
  const char *fragment;

  // What it demands.
  uint32_t partition_planes;
  uint32_t plane_dim;  // 0 for any
  uint32_t plane;      // unless it is emulated; TW_PLANE_EMULATED for any
  uint32_t
      bytes_read_across_k;   // of a matrix tile: element sizes, as flags, that may lie either way
  bool reads_boxes;          // only those, swizzled, whose slices are as long as the swizzle
  bool reads_spans;          // of Lhs, which a pack has rounded to 8 bits
  bool wants_panels;         // each tile contiguous, as a BLAS packs them
  bool takes_any_stage;      // it reads operands well as they lie, in any type
  bool sums_cannot_spill;    // one instruction names them all
  bool has_large_fragments;  // so there is room for one set only

  uint32_t cpu_band;  // rows of its small blocks that should take their turns at one part of Rhs

  // What it offers.
  bool minds_edges;        // so it does no work past them, and takes any block up to its stage
  bool works_in_steps;     // so it is done with the stage once a step's fragments are loaded
  bool steps_share_reads;  // along k, as far as a tile is deep
  bool reads_quarters;     // where the stage allows
  bool holds_quarters;     // each four runs of its sums are 8 x 8 quarters of a patch
  bool can_set_runs;       // it defines `tile_set_run`
  bool leaves_lanes_idle;  // when the sums are written

  // Each list ends in {0}.
  const tw_seed *seeds;
  const tw_feature_trial *trials;

  // Completing a config, in this order. Those after `complete_tile` may be NULL.
  void (*complete_plane)(tw_draft *draft);  // plane_dim and emulate
  void (*complete_tile)(tw_draft *draft);   // the lanes, and the tile's extents
  // Fits the seed's partition to the tile, and says how often to halve it.
  uint32_t (*fit_partition)(const tw_draft *draft, uint32_t *rows, uint32_t *cols);
  uint32_t (*stage_depth)(const tw_draft *draft, uint32_t halvings);
  void (*complete_tile_depth)(tw_draft *draft,
                              uint32_t stage_depth);  // if that follows the stage's
  // Where the reads of a direct operand start: see tw_reads. NULL: at any element.
  uint32_t (*direct_start)(const tw_config *config, tw_side side, bool along_k);

  // Validates and sizes: fills in the kernel's `tile`, and each operand's `reads`.
  tw_status (*derive)(tw_kernel *kernel, tw_error *error);
  // Adds its fragments, and any constants of its own.
  void (*compose)(tw_outline *outline);
  // For pictures of bank conflicts: where a lane first reads the stage. May be NULL.
  place (*first_read)(const tw_kernel *kernel, const tw_operand *operand, uint32_t lane);
} tw_tile;

#define TW_DECLARE_TILE(name, NAME) extern const tw_tile tw_tile_##name;
TW_TILE_ROWS(TW_DECLARE_TILE)

const tw_tile *tw_tile_at(uint32_t row);  // NULL past the last
uint32_t tw_tile_row(const tw_tile *tile);

// The tile that a config means on a device with these features.
const tw_tile *tw_tile_of(const tw_config *config, uint32_t features);

static inline bool tw_tile_is_matrix(const tw_tile *tile) { return tile->instructions; }
static inline bool tw_tile_can_be_emulated(const tw_tile *tile) { return tile->holders_fragment; }

// Whether the tile reads a stage of this type well only if it lies along k.
static inline bool tw_tile_needs_k_contiguous(const tw_tile *tile, tw_dtype dtype) {
  return tw_tile_is_matrix(tile) && !(tile->bytes_read_across_k & tw_element_bytes(dtype));
}

// A `plane_dim` of 0 matches any. NULL if there is none.
const tw_instruction *tw_instruction_for(const tw_tile *tile, uint32_t plane_dim);
bool tw_instruction_takes(const tw_instruction *instruction, tw_dtype dtype);
uint32_t tw_instruction_depth(const tw_instruction *instruction, tw_dtype dtype);

// NULL if no tile puts the feature to the test.
const tw_feature_trial *tw_feature_trial_of(tw_feature feature);

// For `derive`. A lane's reads start at a multiple of `outer` across k, and of `depth` along it.
void tw_read_runs(tw_operand *operand, uint32_t run, bool along_k, uint32_t outer, uint32_t depth);

tw_status tw_derive_tile(tw_kernel *kernel, tw_error *error);
// Whether lanes fetch Lhs once for several tiles side by side.
bool tw_shares_fragments(const tw_kernel *kernel);
// Whether the planes of a tile that they would share each multiply by themselves, and read both
// stages.
bool tw_multiplies_by_planes(const tw_kernel *kernel);

#endif
