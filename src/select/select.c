#include "select/select.h"

#include <stdlib.h>
#include <string.h>

#include "select/attention.h"
#include "select/complete.h"
#include "select/cost.h"
#include "select/error_bound.h"
#include "select/repertoire.h"
#include "select/traits.h"
#include "slots/swap.h"

enum { FEWEST_FITTED_STAGES = 3 };

typedef struct {
  const tw_request *request;
  tw_ranking *ranking;
  tw_orientation ways[2];  // by swap
  bool is_attention;       // whose candidates must not depend on its length
  bool has_any;            // candidate that fits the workspace
  // The refusal to report if nothing fits.
  tw_config refused;
  uint64_t nearness;  // 0 until there is one
} search;

// In the order of the families, which does not depend on the problem's sizes.
static void add_candidate(search *state, const tw_candidate *candidate) {
  tw_ranking *ranking = state->ranking;
  for (size_t nth = 0; nth < ranking->count; nth++) {
    tw_config listed = ranking->candidates[nth].config;
    listed.split_k = candidate->config.split_k;
    if (memcmp(&listed, &candidate->config, sizeof listed) == 0) return;
  }
  if (ranking->count == TW_MAX_CANDIDATES) return;
  ranking->candidates[ranking->count++] = *candidate;
  state->has_any |= candidate->seconds >= 0;
}

static int by_seconds(const void *left, const void *right) {
  const tw_candidate *first = left;
  const tw_candidate *second = right;
  if (first->seconds != second->seconds) return first->seconds < second->seconds ? -1 : 1;
  return memcmp(&first->config, &second->config, sizeof first->config);
}

// The best of the repertoire comes first, and then all others that fit the workspace.
static void rank(const tw_request *request, tw_ranking *ranking) {
  bool is_chosen[TW_MAX_CANDIDATES];
  tw_choose_repertoire(request, ranking, is_chosen);
  tw_candidate *candidates = ranking->candidates;
  size_t count = 0;
  size_t first = 0;  // 1 once that best is in its place
  for (size_t nth = 0; nth < ranking->count; nth++) {
    const tw_candidate candidate = candidates[nth];
    if (candidate.seconds < 0) continue;
    const bool leads = is_chosen[nth] && (!first || candidate.seconds < candidates[0].seconds);
    candidates[count++] = leads ? candidates[0] : candidate;
    if (leads) candidates[0] = candidate;
    first |= leads;
  }
  ranking->count = count;
  qsort(candidates + first, count - first, sizeof *candidates, by_seconds);
}

static const tw_pins *callers_pins(const tw_request *request) {
  return request->callers_pins ? request->callers_pins : request->pins;
}

// For a kernel that has too many; else 0.
static uint32_t stages_that_fit(const tw_request *request, const tw_kernel *kernel) {
  const uint32_t room = tw_local_room(request->profile);
  const uint32_t each =
      kernel->operands[TW_LHS].buffer_bytes + kernel->operands[TW_RHS].buffer_bytes;
  if (request->pins->given.stages || kernel->local_bytes <= room || !each) return 0;
  const uint64_t excess = tw_ceil_div(kernel->local_bytes - room, each);
  return excess < kernel->own.stages ? kernel->own.stages - (uint32_t)excess : 0;
}

// Only NVIDIA's large local memory and registers are known to be all that a compute unit has.
static void fit_occupancy(const tw_profile *profile, tw_kernel *kernel) {
  enum { RESERVED_BYTES = 1024 };
  if (!(profile->features & TW_FEATURE_LARGE_LOCAL)) return;
  const uint32_t fits =
      (profile->large_local_bytes + RESERVED_BYTES) / (kernel->local_bytes + RESERVED_BYTES);
  uint32_t *occupancy = &kernel->own.occupancy;
  *occupancy = tw_or_one(TW_MIN(*occupancy, fits));
  while (*occupancy > 1 && tw_can_cap_registers(kernel) && tw_register_budget(kernel) < 255 &&
         !tw_register_cap(kernel))
    --*occupancy;
  kernel->config.occupancy = *occupancy;
}

static tw_status try_config(search *state, const tw_family *family, tw_config *config) {
  const tw_request *request = state->request;
  tw_kernel kernel;
  tw_status status =
      tw_kernel_derive(&request->workload->signature, config, request->profile, &kernel, NULL);
  const uint32_t stages = status == TW_UNSUPPORTED ? stages_that_fit(request, &kernel) : 0;
  if (stages >= FEWEST_FITTED_STAGES) {
    config->stages = stages;
    status =
        tw_kernel_derive(&request->workload->signature, config, request->profile, &kernel, NULL);
  }
  if (status == TW_OK && !request->pins->given.occupancy) fit_occupancy(request->profile, &kernel);
  if (status == TW_OK) status = tw_check_error_bound(&kernel, callers_pins(request), NULL);
  if (status == TW_OK) {
    const float seconds = tw_estimate(request->workload, request->profile, request->workspace_limit,
                                      family, &kernel, !request->pins->given.split_k);
    add_candidate(state, &(tw_candidate){kernel.config, seconds, family->seed->why, *family});
    if (seconds >= 0) return TW_OK;
    status = TW_OUT_OF_MEMORY;
  }
  // The config that got furthest met the pins' obstacle, and not one of its seed's own making.
  const uint64_t steps = kernel.steps_passed + (status == TW_OUT_OF_MEMORY);
  const uint64_t nearness = (steps + 1) << 32 | (UINT32_MAX - kernel.local_bytes);
  if (nearness > state->nearness) {
    state->refused = *config;
    state->nearness = nearness;
  }
  return status;
}

static tw_status try_size(search *state, const tw_family *family, const tw_seed *sized,
                          const tw_orientation *way, uint32_t shrink) {
  tw_config config = tw_complete(family->tile, sized, &way->pins, &way->signature,
                                 state->request->profile, shrink);
  if (config.swap) config = tw_swap_config(&config);
  return try_config(state, family, &config);
}

// The seed's own size shrinks until it is accepted. Its other widths are taken as they are.
static void try_sizes(search *state, const tw_family *family, tw_seed sized,
                      const tw_orientation *way) {
  for (uint32_t shrink = 0; shrink <= TW_MAX_SHRINK; shrink++) {
    if (try_size(state, family, &sized, way, shrink) == TW_OK) break;
  }
  for (size_t nth = 0; nth < TW_MAX_WIDTHS && sized.widths[nth] && !way->pins.given.stage_n;
       nth++) {
    sized.partition_n = sized.widths[nth];
    try_size(state, family, &sized, way, 0);
  }
}

// Whether a gapless operand's slices may start in the middle of a sector, for all that the copy
// engine can take them. That halves its speed, which a pack restores.
static bool may_straddle(const tw_workload *workload, const tw_orientation *way, tw_side side) {
  const tw_operand_class *operand = &way->signature.operands[side];
  const bool along_k = tw_k_is_contiguous(side, operand->layout);
  const bool is_a = (side == TW_LHS) != way->pins.value.swap;
  const uint64_t length = along_k ? workload->k : workload->n;
  return operand->alignment == TW_MAX_ALIGNMENT &&
         ((is_a && !along_k) || length * tw_element_bytes(operand->dtype) % TW_SECTOR_BYTES);
}

static void try_seed(search *state, const tw_family *family, const tw_orientation *way) {
  tw_seed seed = *family->seed;
  try_sizes(state, family, seed, way);
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    // Copies of a complex operand's parts each waste half of what they read.
    const bool copies_halves = seed.feeds[side] == TW_FEED_ASYNC && way->traits & TW_IS_F64 &&
                               way->signature.operands[side].form == TW_PARTS_APART;
    seed.packs[side] = true;
    const bool realigns = seed.realigns && !state->is_attention;
    if (copies_halves || (realigns && may_straddle(state->request->workload, way, side)))
      try_sizes(state, family, seed, way);
    seed.packs[side] = false;
  }
}

// Of the instructions that one plane runs, only the main one competes.
static bool may_compete(const tw_tile *tile, const tw_orientation *way) {
  if (tile == way->main_tile) return true;
  if (way->pins.given.tile || way->pins.value.emulate)
    return tile == way->main_tile->other && !tw_tile_is_matrix(tile);
  if (tile->reads_spans) return way->signature.operands[TW_LHS].rounds_to == TW_I8;
  return !tw_tile_is_matrix(tile) || tile->partition_planes > 1;
}

// `ignored` traits keep no seed out.
static void try_seeds(search *state, uint32_t ignored) {
  for (tw_family family = {0}; tw_next_family(&family);) {
    const tw_seed *seed = family.seed;
    for (const tw_orientation *way = state->ways; way < state->ways + 2; way++) {
      const bool serves =
          !(seed->needs & ~way->traits & ~ignored) && !(seed->unless & way->traits & ~ignored);
      if (serves && way->is_allowed && (way->is_natural || seed->mirrors || ignored) &&
          may_compete(family.tile, way))
        try_seed(state, &family, way);
    }
  }
}

static tw_status report_refusal(const search *state, tw_error *error) {
  const tw_request *request = state->request;
  if (!state->nearness)
    return TW_FAIL(error, TW_INVALID_CONFIG, "no kernel has all of the pinned keys");
  tw_kernel kernel;
  TW_TRY(tw_kernel_derive(&request->workload->signature, &state->refused, request->profile, &kernel,
                          error));
  TW_TRY(tw_check_error_bound(&kernel, callers_pins(request), error));
  tw_geometry geometry;
  TW_TRY(
      tw_geometry_within(&kernel, request->workload, request->workspace_limit, &geometry, error));
  return TW_FAIL(
      error, TW_OUT_OF_MEMORY,
      "the pinned config needs a workspace of %zu bytes, and %zu are at hand; pass a larger one",
      geometry.workspace_bytes, request->workspace_limit);
}

tw_status tw_select(const tw_request *request, tw_ranking *ranking, tw_error *error) {
  tw_workload workload = *request->workload;
  tw_request coarse = *request;
  coarse.workload = &workload;
  request = &coarse;
  tw_attention attention;
  search state = {request, ranking, .is_attention = tw_is_attention(request, &attention)};
  if (state.is_attention) tw_coarsen_alignment(&attention, &workload.signature);
  ranking->signature = workload.signature;
  ranking->count = 0;
  tw_orient(request, false, &state.ways[0]);
  tw_orient(request, true, &state.ways[1]);
  try_seeds(&state, 0);
  // Pins may ask for a kernel that would never be chosen here.
  if (!state.has_any) try_seeds(&state, ~(uint32_t)(TW_ON_CPU | TW_ON_GPU));
  if (!state.has_any) try_seeds(&state, ~0U);
  rank(request, ranking);
  return ranking->count ? TW_OK : report_refusal(&state, error);
}

tw_status tw_select_as_a_call(const char *config, const tw_workload *workload,
                              const tw_profile *profile, tw_ranking *ranking, tw_error *error) {
  tw_pins pins;
  TW_TRY(tw_config_parse(config, &pins, error));
  tw_request request = {workload, profile, &pins, .workspace_limit = tw_pool_bytes(profile)};
  const tw_status status = tw_select(&request, ranking, error);
  request.workspace_limit = SIZE_MAX;
  return status == TW_OUT_OF_MEMORY ? tw_select(&request, ranking, error) : status;
}
