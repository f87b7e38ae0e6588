#include "select/select.h"

#include <string.h>

#include "base/numbers.h"
#include "generate/launch.h"
#include "select/seeds.h"
#include "slots/slots.h"

// One orientation of the problem, with the pins in the kernel's own terms.
typedef struct {
  tw_signature signature;
  tw_pins pins;
  uint32_t traits;
  uint32_t matrix_tile;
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
  return pins->value.pipeline == TW_PIPELINE_ORDERED || lhs->tiling == TW_TILING_ORDERED ||
         lhs->loader == TW_LOADER_SYNC_FULL_ORDERED;
}

// The device's own instruction for these types, unless another tile is pinned.
static uint32_t matrix_tile_for(const tw_signature *signature, const tw_pins *pins,
                                const tw_profile *profile) {
  if (pins->given.tile) return pins->value.tile;
  const tw_instruction *row = NULL;
  for (uint32_t nth = 0; (row = tw_instruction_at(nth)); nth++) {
    const tw_dtype dtype = tw_matrix_dtype(signature, row->tile, profile);
    const uint32_t plane_dim = pins->given.plane_dim ? pins->value.plane_dim : profile->plane_dim;
    const bool is_at_hand = pins->value.emulate || profile->features & row->feature;
    if (dtype && is_at_hand && row->dtypes >> dtype & 1 && row->plane_dim == plane_dim)
      return row->tile;
  }
  return pins->value.emulate ? TW_TILE_MMA : TW_TILE_REGISTER;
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
  const bool has_matrix = way->matrix_tile >= TW_TILE_MMA;
  const tw_dtype dtype = tw_matrix_dtype(signature, way->matrix_tile, profile);
  const bool has_wgmma =
      pins->given.tile ? pins->value.tile == TW_TILE_WGMMA
                       : has_matrix && profile->features & TW_FEATURE_WGMMA && dtype != TW_F64;
  const bool has_lanes = pins->value.lanes_m > 1 || pins->value.lanes_n > 1;
  const bool on_cpu = pins->given.plane_dim ? pins->value.plane_dim == 1 && !has_matrix
                                            : profile->is_cpu && !has_matrix && !has_lanes &&
                                                  !tw_asks_for_warps(&pins->value);
  const bool splits = has_matrix && signature->precision == TW_PRECISION_TF32X3;
  uint32_t traits =
      (on_cpu ? TW_ON_CPU : TW_ON_GPU) | (has_matrix ? TW_HAS_MATRIX : 0) |
      (has_wgmma ? TW_HAS_WGMMA : 0) | (tw_sum_dtype(signature) == TW_F64 ? TW_IS_F64 : 0) |
      (splits ? TW_SPLITS | TW_PROMOTES : TW_IS_COPYABLE | TW_COPIES_IN_WORDS) |
      (has_matrix && (dtype == TW_E4M3 || dtype == TW_E5M2) ? TW_PROMOTES : 0) |
      (request->workload->batches > 1 ? TW_IS_BATCHED : 0) | (request->widely ? TW_IS_TUNING : 0);
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    const tw_operand_class *operand = &signature->operands[side];
    const bool along_k = tw_k_is_contiguous(side, operand->layout);
    const bool converts = tw_is_quantised(operand) ||
                          (dtype && tw_element_bytes(dtype) != tw_element_bytes(operand->dtype));
    const bool transposes = has_wgmma && !along_k && tw_element_bytes(dtype) != 2;
    if (transposes) traits |= TW_NEEDS_TRANSPOSE;
    if (along_k) traits |= side == TW_LHS ? TW_LHS_ALONG_K : TW_RHS_ALONG_K;
    if (tw_is_quantised(operand)) traits |= TW_IS_QUANTISED;
    if (operand->alignment < 16 || converts || transposes) traits &= ~TW_IS_COPYABLE;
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
  way->matrix_tile = matrix_tile_for(&way->signature, pins, request->profile);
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

static tw_status try_config(search *state, const tw_seed *seed, const tw_config *config) {
  const tw_request *request = state->request;
  tw_kernel kernel;
  tw_status status =
      tw_kernel_derive(&request->workload->signature, config, request->profile, &kernel, NULL);
  if (status == TW_OK) {
    const float seconds = tw_estimate(request, seed, &kernel, !request->pins->given.split_k);
    if (seconds >= 0) {
      add_candidate(state->ranking, &(tw_candidate){kernel.config, seconds, seed->why});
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

static void try_seed(search *state, const tw_seed *seed, const orientation *way,
                     uint32_t most_shrink) {
  const uint32_t tile = seed->tile == TW_TILE_WMMA && way->matrix_tile == TW_TILE_WMMA_RDNA4
                            ? way->matrix_tile
                            : seed->tile;
  if (tile >= TW_TILE_MMA && tile != TW_TILE_WGMMA && tile != way->matrix_tile) return;
  if ((way->pins.given.tile || way->pins.value.emulate) && way->matrix_tile != tile) return;
  for (uint32_t shrink = 0; shrink <= most_shrink; shrink++) {
    tw_config config =
        tw_complete(seed, tile, &way->pins, &way->signature, state->request->profile, shrink);
    if (config.swap) config = tw_swap_config(&config);
    if (try_config(state, seed, &config) == TW_OK) return;
  }
}

// `ignored` traits keep no seed out.
static void try_seeds(search *state, uint32_t ignored) {
  const tw_seed *seed = NULL;
  for (size_t nth = 0; (seed = tw_seed_at(nth)); nth++) {
    for (const orientation *way = state->ways; way < state->ways + 2; way++) {
      const bool serves =
          !(seed->needs & ~way->traits & ~ignored) && !(seed->unless & way->traits & ~ignored);
      if (serves && way->is_allowed && (way->is_natural || seed->mirrors || ignored))
        try_seed(state, seed, way, TW_MAX_SHRINK);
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
