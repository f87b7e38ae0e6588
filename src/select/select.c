#include "select/select.h"

#include <string.h>

#include "select/complete.h"
#include "select/complete_loading.h"
#include "select/cost.h"
#include "select/error_bound.h"
#include "slots/loader.h"
#include "slots/pipeline.h"
#include "slots/scaling.h"
#include "slots/swap.h"

// One orientation of the problem, with the pins in the kernel's own terms.
typedef struct {
  tw_signature signature;
  tw_pins pins;
  uint32_t traits;
  const tw_tile *main_tile;
  bool is_allowed, is_natural;
} orientation;

typedef struct {
  const tw_request *request;
  tw_ranking *ranking;
  orientation ways[2];  // by swap
  // The refusal to report if nothing fits.
  tw_config refused;
  uint64_t nearness;  // 0 until there is one
} search;

static bool pins_ordered(const tw_pins *pins) {
  const tw_operand_config *lhs = &pins->value.operands[TW_LHS];
  return tw_pipeline_at(pins->value.pipeline)->orders_lhs || lhs->tiling == TW_TILING_ORDERED ||
         tw_walk_of(lhs) == TW_WALK_ORDERED;
}

// Whether the instruction can do the multiplying, where the sums take the scales.
static bool suits_scales(const tw_signature *signature, const tw_tile *tile, tw_dtype dtype) {
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    const tw_operand_class *operand = &signature->operands[side];
    if (!tw_scales_sums_in_groups(operand, side, dtype)) continue;
    if (tw_scale_depth(operand, side) % tw_instruction_depth(tile->instructions, dtype) ||
        (tw_leaves_zero_points_to_sums(operand, dtype) && !tile->works_in_steps))
      return false;
  }
  return true;
}

// The first tile of this many planes whose instruction is at hand for these types, if there is one.
static const tw_tile *find_instruction(const tw_signature *signature, const tw_profile *profile,
                                       bool is_of_group, uint32_t plane_dim, bool emulates) {
  const tw_tile *tile = NULL;
  for (uint32_t row = 0; (tile = tw_tile_at(row)); row++) {
    const tw_instruction *form = tw_instruction_for(tile, plane_dim);
    if (form && (tile->partition_planes > 1) == is_of_group &&
        (emulates || profile->features & form->feature) &&
        tw_instruction_takes(form, tw_matrix_dtype(signature, tile, profile)) &&
        suits_scales(signature, tile, tw_matrix_dtype(signature, tile, profile)))
      break;
  }
  return tile;
}

// The pinned tile, or else the device's own instruction for a plane, or else the first tile.
static const tw_tile *main_tile_for(const tw_signature *signature, const tw_pins *pins,
                                    const tw_profile *profile) {
  if (pins->given.tile) return tw_tile_at(pins->value.tile);
  const uint32_t plane_dim = pins->given.plane_dim ? pins->value.plane_dim : profile->plane_dim;
  const tw_tile *found =
      find_instruction(signature, profile, false, plane_dim, pins->value.emulate);
  for (uint32_t row = 0; !found; row++) {
    if (!pins->value.emulate || tw_tile_can_be_emulated(tw_tile_at(row))) found = tw_tile_at(row);
  }
  return found;
}

static uint32_t alignment_traits(const tw_operand_class *matrix) {
  if (matrix->layout == TW_ROW_MAJOR) return 0;
  return TW_M_SETS_ALIGNMENT | (matrix->alignment < TW_MAX_ALIGNMENT ? TW_M_IS_RAGGED : 0);
}

static uint32_t copying_traits(const tw_operand_class *rhs, const tw_profile *profile) {
  const uint32_t traits = (profile->features & TW_FEATURE_TMA ? TW_HAS_TMA : 0) |
                          (tw_dtype_is_packed(rhs->dtype) ? TW_RHS_IS_PACKED : 0);
  if (!(profile->features & TW_FEATURE_CP_ASYNC)) return traits;
  if (tw_dtype_info_of(rhs->dtype)->kind != TW_KIND_BLOCK) return traits | TW_HAS_CP_ASYNC;
  // cp.async moves 4 bytes at least.
  const bool is_in_words = (rhs->alignment | tw_seed_packed_bytes(rhs->dtype)) % 4 == 0;
  return traits | TW_HAS_CP_ASYNC | (is_in_words ? TW_HAS_BLOCKS : TW_HAS_ODD_BLOCKS);
}

static uint32_t traits_of(const orientation *way, const tw_request *request) {
  const tw_signature *signature = &way->signature;
  const tw_pins *pins = &way->pins;
  const tw_profile *profile = request->profile;
  const bool has_matrix = tw_tile_is_matrix(way->main_tile);
  const tw_dtype dtype = tw_matrix_dtype(signature, way->main_tile, profile);
  const tw_tile *group_tile = way->main_tile->partition_planes > 1 ? way->main_tile
                              : has_matrix && !pins->given.tile
                                  ? find_instruction(signature, profile, true, 0, false)
                                  : NULL;
  const bool has_lanes = pins->value.lanes_m > 1 || pins->value.lanes_n > 1;
  const uint32_t plane_dim =
      pins->given.plane_dim ? pins->value.plane_dim : way->main_tile->plane_dim;
  const bool on_cpu = !has_matrix && (plane_dim ? tw_unit_kind_of(plane_dim)->has_wide_vectors
                                                : profile->is_cpu && !has_lanes &&
                                                      !tw_asks_for_warps(&pins->value));
  const bool splits = has_matrix && signature->precision == TW_PRECISION_TF32X3;
  uint32_t traits =
      (on_cpu ? TW_ON_CPU : TW_ON_GPU) | (has_matrix ? TW_HAS_MATRIX : 0) |
      (group_tile ? TW_HAS_GROUP_MATRIX : 0) | (tw_sum_dtype(signature) == TW_F64 ? TW_IS_F64 : 0) |
      (splits ? TW_SPLITS | TW_PROMOTES : TW_IS_COPYABLE | TW_COPIES_IN_WORDS) |
      (has_matrix && tw_dtype_is_float_of(dtype, 8) ? TW_PROMOTES : 0) |
      (request->workload->batches > 1 ? TW_IS_BATCHED : 0) | (request->widely ? TW_IS_TUNING : 0);
  if (signature->precision == TW_PRECISION_TF32 && profile->features & TW_FEATURE_TMA)
    traits |= TW_BOXES_ROUND;
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    const tw_operand_class *operand = &signature->operands[side];
    const bool along_k = tw_k_is_contiguous(side, operand->layout);
    const bool converts = tw_is_quantised(operand) ||
                          (dtype && tw_element_bytes(dtype) != tw_element_bytes(operand->dtype));
    const bool transposes = group_tile && !along_k && tw_tile_needs_k_contiguous(group_tile, dtype);
    if (transposes) traits |= TW_NEEDS_TRANSPOSE;
    if (along_k) traits |= side == TW_LHS ? TW_LHS_ALONG_K : TW_RHS_ALONG_K;
    if (tw_is_quantised(operand)) traits |= TW_IS_QUANTISED;
    if (has_matrix && tw_scales_sums_in_groups(operand, side, dtype))
      traits |= TW_SCALES_SUMS | TW_PROMOTES | (side == TW_RHS ? TW_SCALES_COLUMNS : 0);
    if (operand->alignment < 16 || converts) traits &= ~(TW_IS_COPYABLE | TW_BOXES_ROUND);
    if (transposes) traits &= ~TW_IS_COPYABLE;
    if (operand->alignment < 4 || converts || tw_element_bytes(operand->dtype) != 2)
      traits &= ~TW_COPIES_IN_WORDS;
  }
  const tw_signature *given = &request->workload->signature;
  if (!request->widely)
    traits |= alignment_traits(&given->operands[TW_LHS]) | alignment_traits(&given->out);
  traits |= copying_traits(&signature->operands[TW_RHS], profile);
  const tw_operand_class *lhs = &signature->operands[TW_LHS];
  return traits |
         (lhs->dtype == tw_sum_dtype(signature) && !tw_is_scaled(lhs) ? TW_LHS_IS_NATIVE : 0);
}

// The natural way gives the kernel a row-major output.
static void orient(const tw_request *request, bool swap, orientation *way) {
  const tw_signature *signature = &request->workload->signature;
  const tw_pins *pins = request->pins;
  const bool is_forced = pins->given.swap || pins_ordered(pins);
  way->signature = swap ? tw_swap_signature(signature) : *signature;
  way->pins = swap ? tw_swap_pins(pins) : *pins;
  way->pins.value.swap = swap;
  way->is_allowed = !is_forced || swap == (pins->given.swap && pins->value.swap);
  way->is_natural = is_forced || way->signature.out.layout == TW_ROW_MAJOR;
  way->main_tile = main_tile_for(&way->signature, pins, request->profile);
  way->traits = traits_of(way, request);
}

static void add_candidate(tw_ranking *ranking, const tw_candidate *candidate) {
  for (size_t nth = 0; nth < ranking->count; nth++) {
    if (memcmp(&ranking->candidates[nth].config, &candidate->config, sizeof candidate->config) == 0)
      return;
  }
  size_t at = ranking->count;
  while (at > 0 && ranking->candidates[at - 1].seconds > candidate->seconds) at--;
  if (at == TW_MAX_CANDIDATES) return;
  ranking->count = TW_MIN(ranking->count + 1, TW_MAX_CANDIDATES);
  memmove(&ranking->candidates[at + 1], &ranking->candidates[at],
          (ranking->count - 1 - at) * sizeof *candidate);
  ranking->candidates[at] = *candidate;
}

static const tw_pins *callers_pins(const tw_request *request) {
  return request->callers_pins ? request->callers_pins : request->pins;
}

static tw_status try_config(search *state, const tw_family *family, const tw_config *config) {
  const tw_request *request = state->request;
  tw_kernel kernel;
  tw_status status =
      tw_kernel_derive(&request->workload->signature, config, request->profile, &kernel, NULL);
  if (status == TW_OK) status = tw_check_error_bound(&kernel, callers_pins(request), NULL);
  if (status == TW_OK) {
    const float seconds = tw_estimate(request->workload, request->profile, request->workspace_limit,
                                      family, &kernel, !request->pins->given.split_k);
    if (seconds >= 0) {
      add_candidate(state->ranking,
                    &(tw_candidate){kernel.config, seconds, family->seed->why, *family});
      return TW_OK;
    }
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

static void try_seed(search *state, const tw_family *family, const orientation *way) {
  for (uint32_t shrink = 0; shrink <= TW_MAX_SHRINK; shrink++) {
    tw_config config = tw_complete(family->tile, family->seed, &way->pins, &way->signature,
                                   state->request->profile, shrink);
    if (config.swap) config = tw_swap_config(&config);
    if (try_config(state, family, &config) == TW_OK) return;
  }
}

// Of the instructions that one plane runs, only the main one competes.
static bool may_compete(const tw_tile *tile, const orientation *way) {
  if (tile == way->main_tile) return true;
  if (way->pins.given.tile || way->pins.value.emulate)
    return tile == way->main_tile->other && !tw_tile_is_matrix(tile);
  return !tw_tile_is_matrix(tile) || tile->partition_planes > 1;
}

// `ignored` traits keep no seed out.
static void try_seeds(search *state, uint32_t ignored) {
  for (tw_family family = {0}; tw_next_family(&family);) {
    const tw_seed *seed = family.seed;
    for (const orientation *way = state->ways; way < state->ways + 2; way++) {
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
  TW_TRY(tw_geometry_of(&kernel, request->workload, &geometry, error));
  return TW_FAIL(
      error, TW_OUT_OF_MEMORY,
      "the pinned config needs a workspace of %zu bytes, and %zu are at hand; pass a larger one",
      geometry.workspace_bytes, request->workspace_limit);
}

tw_status tw_select(const tw_request *request, tw_ranking *ranking, tw_error *error) {
  search state = {.request = request, .ranking = ranking};
  ranking->count = 0;
  orient(request, false, &state.ways[0]);
  orient(request, true, &state.ways[1]);
  try_seeds(&state, 0);
  // Pins may ask for a kernel that would never be chosen here.
  if (ranking->count == 0) try_seeds(&state, ~(uint32_t)(TW_ON_CPU | TW_ON_GPU));
  if (ranking->count == 0) try_seeds(&state, ~0U);
  return ranking->count ? TW_OK : report_refusal(&state, error);
}

tw_status tw_select_as_a_call(const char *config, const tw_workload *workload,
                              const tw_profile *profile, tw_ranking *ranking, tw_error *error) {
  tw_pins pins;
  TW_TRY(tw_config_parse(config, &pins, error));
  tw_request request = {workload, profile, &pins, .workspace_limit = TW_POOL_BYTES};
  const tw_status status = tw_select(&request, ranking, error);
  request.workspace_limit = SIZE_MAX;
  return status == TW_OUT_OF_MEMORY ? tw_select(&request, ranking, error) : status;
}
