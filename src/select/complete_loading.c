#include "select/complete_loading.h"

#include <string.h>

#include "slots/loader.h"
#include "slots/pack.h"
#include "slots/pipeline.h"
#include "slots/realign.h"
#include "slots/scaling.h"

static bool is_half(tw_dtype dtype) { return tw_dtype_is_float_of(dtype, 16); }
static bool is_fp8(tw_dtype dtype) { return tw_dtype_is_float_of(dtype, 8); }

tw_dtype tw_matrix_dtype(const tw_signature *signature, const tw_tile *tile,
                         const tw_profile *profile) {
  const tw_operand_class *lhs = &signature->operands[TW_LHS];
  const tw_operand_class *rhs = &signature->operands[TW_RHS];
  if (is_half(lhs->rounds_to)) return lhs->rounds_to;
  if (is_half(rhs->rounds_to)) return rhs->rounds_to;
  if (is_half(lhs->dtype) && !tw_is_scaled(lhs) && tw_yields_to_half(rhs)) return lhs->dtype;
  if (is_half(rhs->dtype) && !tw_is_scaled(rhs) && tw_yields_to_half(lhs)) return rhs->dtype;
  const bool are_codes = (is_fp8(lhs->dtype) || lhs->dtype == TW_I8) && !lhs->zero_point_dtype &&
                         !rhs->zero_point_dtype;
  if (!are_codes && (tw_is_quantised(lhs) || tw_is_quantised(rhs))) return TW_DTYPE_DEFAULT;
  if (is_fp8(lhs->dtype) && is_fp8(rhs->dtype)) {
    const tw_instruction *form = tile->instructions;
    const bool has_fp8 =
        form && tw_instruction_takes(form, lhs->dtype) &&
        !(profile->features & form->feature && form->fp8_feature & ~profile->features);
    return has_fp8 ? lhs->dtype : TW_F16;
  }
  const bool is_full_f32 = lhs->dtype == TW_F32 && !tw_is_tf32(signature->precision);
  return lhs->dtype == rhs->dtype && !is_full_f32 ? lhs->dtype : TW_DTYPE_DEFAULT;
}

bool tw_can_be_copied(const tw_operand_class *operand, tw_dtype dtype) {
  if (tw_dtype_is_packed(operand->dtype) || operand->zero_point_dtype) return false;
  const tw_dtype stage = is_fp8(dtype) ? operand->dtype : dtype;
  return !operand->scale_dtype || (dtype && tw_leaves_scales_to_sums(operand, stage));
}

static const tw_loader_info *pinned_loader(const tw_draft *draft, int side) {
  return PINNED(operands[side].loader) ? tw_loader_info_of(draft->config.operands[side].loader)
                                       : NULL;
}

static bool pins_ask_for_stage(const tw_draft *draft, int side) {
  const tw_operand_config *operand = &draft->config.operands[side];
  if (PINNED(operands[side].loader)) return operand->loader != TW_LOADER_DIRECT;
  return PINNED(operands[side].tiling) || operand->swizzle || operand->padding ||
         (PINNED(operands[side].stage_layout) &&
          operand->stage_layout != draft->loaded[side].layout);
}

static bool is_staged(const tw_draft *draft, int side) {
  return pins_ask_for_stage(draft, side) ||
         (!PINNED(operands[side].loader) && draft->seed->feeds[side] != TW_FEED_DIRECT);
}

static uint32_t pipeline_for(const tw_draft *draft) {
  const tw_config *config = &draft->config;
  bool full = false;
  bool partial = false;
  for (int side = 0; side < 2; side++) {
    const tw_loader_info *loader = pinned_loader(draft, side);
    if (loader && loader->walk != TW_WALK_NONE) *(loader->is_partial ? &partial : &full) = true;
  }
  const bool is_ordered = PINNED(operands[TW_LHS].loader) &&
                          config->operands[TW_LHS].loader == TW_LOADER_SYNC_FULL_ORDERED;
  if (is_ordered && (partial || (PINNED(stages) ? config->stages == 2
                                                : !pins_ask_for_stage(draft, TW_RHS) ||
                                                      !PINNED(operands[TW_RHS].loader))))
    return tw_pipeline_row_for((tw_pipeline){.orders_lhs = true}, 2);
  if (config->load_planes || config->consumers > 1)
    return tw_pipeline_row_for((tw_pipeline){.has_roles = true}, 2);
  // Only asynchronous copies can be more than one stage ahead.
  const bool runs_ahead = draft->profile->features & TW_FEATURE_CP_ASYNC;
  const bool loads = is_staged(draft, TW_LHS) || is_staged(draft, TW_RHS);
  const uint32_t wanted = loads ? TW_MIN(draft->seed->stages, runs_ahead ? 16 : 2) : 1;
  const uint32_t stages = PINNED(stages) ? config->stages
                          : full         ? 1
                                         : TW_MAX(wanted, partial ? 2 : 1);
  const bool has_stage = stages > 1 || loads;
  const bool has_roles = stages > 1 && draft->seed->load_planes && !PINNED(load_planes);
  return tw_pipeline_row_for((tw_pipeline){.reads_in_place = !has_stage, .has_roles = has_roles},
                             stages);
}

uint32_t tw_stages_to_a_block(const tw_draft *draft) {
  if (!(draft->seed->needs & TW_LHS_CAN_STAY_PACKED) ||
      !tw_pipeline_at(draft->config.pipeline)->has_roles)
    return 0;
  const uint32_t block = tw_dtype_info_of(draft->loaded[TW_LHS].dtype)->block_elements;
  const uint32_t depth = draft->seed->depth_bytes / tw_element_bytes(TW_F16);
  return block > depth ? block / depth : 0;
}

uint32_t tw_stages_for_each(const tw_draft *draft) {
  const tw_dtype dtype = draft->loaded[TW_LHS].dtype;
  const uint32_t bytes = tw_seed_packed_bytes(dtype) * draft->seed->depth_bytes / 512;
  const bool is_too_long =
      bytes + TW_MAX_ALIGNMENT > TW_MAX_BOX_EXTENT * tw_block_word_bytes(dtype);
  return draft->seed->needs & TW_LHS_CAN_STAY_PACKED && is_too_long ? 2 : 1;
}

static uint32_t stages_for(const tw_draft *draft) {
  const tw_pipeline *pipeline = tw_pipeline_at(draft->config.pipeline);
  const uint32_t round = tw_stages_to_a_block(draft);
  if (round) return round;
  // More of the weights on their way at once only makes the first stage late.
  enum { LONG_SLICE = 192, MOST_LONG_SLICES = 384 };
  const bool has_long_slices = draft->seed->needs & TW_LHS_CAN_STAY_PACKED &&
                               draft->seed->partition_n <= 32 &&
                               tw_seed_packed_bytes(draft->loaded[TW_LHS].dtype) >= LONG_SLICE;
  const uint32_t most =
      has_long_slices ? MOST_LONG_SLICES / (draft->seed->partitions_m * draft->seed->partition_m)
                      : draft->seed->stages;
  const uint32_t fewer = (most - TW_MIN(most, draft->shrink)) * tw_stages_for_each(draft);
  return TW_MIN(TW_MAX(fewer, pipeline->fewest_stages), pipeline->most_stages);
}

static tw_dtype multiplied_dtype(const tw_draft *draft, int side) {
  const tw_dtype own = draft->signature->operands[side].dtype;
  if (draft->tile->reads_spans && side == TW_LHS) return TW_I8;
  if (!tw_tile_is_matrix(draft->tile)) return tw_sum_dtype(draft->signature);
  if (PINNED(operands[!side].stage_dtype) && !is_fp8(own))
    return draft->config.operands[!side].stage_dtype;
  const tw_dtype dtype = tw_matrix_dtype(draft->signature, draft->tile, draft->profile);
  if (!dtype) return tw_is_quantised(&draft->signature->operands[side]) ? TW_F32 : own;
  return is_fp8(dtype) ? own : dtype;
}

static bool splits(const tw_draft *draft) {
  return tw_tile_is_matrix(draft->tile) && draft->signature->precision == TW_PRECISION_TF32X3;
}

static bool can_be_copied(const tw_draft *draft, const tw_operand_class *operand, tw_dtype stage) {
  return tw_can_be_copied(operand, tw_tile_is_matrix(draft->tile) ? stage : TW_DTYPE_DEFAULT);
}

static tw_dtype wanted_dtype(const tw_draft *draft, int side) {
  return PINNED(operands[side].stage_dtype) ? draft->config.operands[side].stage_dtype
                                            : multiplied_dtype(draft, side);
}

static bool must_lie_along_k(const tw_draft *draft, int side, tw_dtype dtype) {
  return tw_tile_needs_k_contiguous(draft->tile, dtype) &&
         !(side == TW_LHS && draft->seed->needs & TW_CAN_FETCH_LHS);
}

// The layout in which the tile reads a stage best.
static uint32_t wanted_layout(const tw_draft *draft, int side) {
  const uint32_t own = draft->signature->operands[side].layout;
  const uint32_t along_k = side == TW_LHS ? TW_ROW_MAJOR : TW_COL_MAJOR;
  if (PINNED(operands[side].stage_layout)) return draft->config.operands[side].stage_layout;
  if (draft->tile->reads_spans) return along_k;
  if (tw_tile_is_matrix(draft->tile))
    return must_lie_along_k(draft, side, wanted_dtype(draft, side)) ? along_k : own;
  return draft->tile->takes_any_stage ? own : !along_k;
}

// A seed that lives on plain copies packs what they could not bring. Any seed packs what it rounds.
void tw_complete_packs(tw_draft *draft) {
  const bool lives_on_copies = draft->seed->needs & (TW_CAN_BE_COPIED | TW_CAN_FETCH_LHS);
  for (int side = 0; side < 2; side++) {
    const tw_operand_class *source = &draft->signature->operands[side];
    const tw_operand_config wanted = {.stage_layout = wanted_layout(draft, side),
                                      .stage_dtype = wanted_dtype(draft, side),
                                      .pack = true};
    const tw_operand_class copy = tw_loaded_class(source, &wanted, tw_sum_dtype(draft->signature));
    const tw_loader_info *loader = pinned_loader(draft, side);
    const bool rounds = source->rounds_to == wanted.stage_dtype;
    const bool helps = (lives_on_copies || draft->seed->packs[side] || rounds) &&
                       (!loader || loader->is_async || draft->tile->reads_spans) &&
                       can_be_copied(draft, source, wanted.stage_dtype) && !splits(draft) &&
                       !tw_device_picks(draft->signature) &&
                       (draft->seed->packs[side] || memcmp(&copy, source, sizeof copy) != 0);
    CHOOSE(operands[side].pack, helps);
    draft->loaded[side] = draft->config.operands[side].pack ? copy : *source;
  }
}

static tw_feed feed_for(const tw_draft *draft, int side) {
  const tw_operand_class *global = &draft->loaded[side];
  const tw_operand_config *operand = &draft->config.operands[side];
  const uint32_t features = draft->profile->features;
  tw_feed feed = draft->seed->feeds[side];
  if (tw_pipeline_at(draft->config.pipeline)->reads_in_place) return TW_FEED_DIRECT;
  if (feed == TW_FEED_DIRECT) {
    const bool other_is_direct =
        PINNED(operands[!side].loader) ? !pins_ask_for_stage(draft, !side) : false;
    const bool someone_must_load = other_is_direct || (!is_staged(draft, !side) && side == TW_RHS);
    return pins_ask_for_stage(draft, side) || someone_must_load ? TW_FEED_SYNC : TW_FEED_DIRECT;
  }
  if (side == TW_LHS && draft->seed->needs & TW_LHS_CAN_STAY_PACKED && features & TW_FEATURE_TMA &&
      (global->alignment >= 16 || tw_is_ragged(global)) && !PINNED(operands[side].tiling))
    return tw_is_ragged(global) ? TW_FEED_ASYNC : TW_FEED_TMA;
  const tw_dtype dtype = wanted_dtype(draft, side);
  const bool transposes =
      PINNED(operands[side].stage_layout)
          ? operand->stage_layout != global->layout
          : must_lie_along_k(draft, side, dtype) && !tw_k_is_contiguous(side, global->layout);
  const bool takes_words = tw_element_bytes(dtype) >= 4 || draft->seed->needs & TW_COPIES_IN_WORDS;
  const bool is_too_narrow = global->alignment < (takes_words ? 4 : 16);
  const bool keeps_blocks =
      tw_dtype_info_of(global->dtype)->kind == TW_KIND_BLOCK && !PINNED(operands[side].tiling) &&
      !transposes &&
      (draft->seed->needs & TW_HAS_BLOCKS
           ? global->alignment >= 4
           : draft->seed->needs & TW_HAS_ODD_BLOCKS && global->alignment >= 2);
  const bool converts = dtype != global->dtype && !draft->tile->takes_any_stage;
  if (keeps_blocks) {
    const uint32_t box = tw_seed_packed_bytes(global->dtype) * tw_or_one(draft->seed->partitions_k);
    const bool is_boxed = features & TW_FEATURE_TMA && global->alignment >= 16 && box % 16 == 0 &&
                          box <= 256 * tw_block_word_bytes(global->dtype);
    return feed == TW_FEED_TMA && is_boxed ? feed : TW_FEED_ASYNC;
  }
  if (feed == TW_FEED_RAW) {
    const bool may_stay = can_be_copied(draft, global, dtype) && !PINNED(operands[side].tiling) &&
                          !PINNED(operands[side].stage_dtype) && !transposes && !global->form;
    return may_stay ? TW_FEED_ASYNC : TW_FEED_SYNC;
  }
  // f64 leaves no registers for lines on their way, and time for copying each part by itself.
  const bool copies_parts =
      feed == TW_FEED_ASYNC && tw_tile_is_matrix(draft->tile) && dtype == TW_F64;
  if (converts || (global->form && !copies_parts) || !can_be_copied(draft, global, dtype) ||
      transposes || is_too_narrow || splits(draft))
    return TW_FEED_SYNC;
  const bool fits_boxes = global->alignment >= 16 &&
                          (!PINNED(operands[side].tiling) || operand->tiling == TW_TILING_TMA ||
                           operand->tiling == TW_TILING_STRIDED);
  if (feed == TW_FEED_TMA && !(features & TW_FEATURE_TMA && fits_boxes)) feed = TW_FEED_ASYNC;
  return feed != TW_FEED_TMA && !(features & TW_FEATURE_CP_ASYNC) ? TW_FEED_SYNC : feed;
}

static uint32_t loader_for(const tw_draft *draft, int side) {
  const tw_config *config = &draft->config;
  if (tw_pipeline_at(config->pipeline)->orders_lhs && side == TW_LHS)
    return TW_LOADER_SYNC_FULL_ORDERED;
  const bool partial = config->stages > 1;
  switch (feed_for(draft, side)) {
    case TW_FEED_DIRECT:
      return TW_LOADER_DIRECT;
    case TW_FEED_TMA:
      return partial ? TW_LOADER_ASYNC_PARTIAL_TMA : TW_LOADER_ASYNC_FULL_TMA;
    case TW_FEED_ASYNC:
    case TW_FEED_SCATTER:
      return partial ? TW_LOADER_ASYNC_PARTIAL_STRIDED : TW_LOADER_ASYNC_FULL_STRIDED;
    default:
      return partial ? TW_LOADER_SYNC_PARTIAL_CYCLIC : TW_LOADER_SYNC_FULL_STRIDED;
  }
}

static uint32_t tiling_for(const tw_draft *draft, int side) {
  const tw_walk walk = tw_loader_info_of(draft->config.operands[side].loader)->walk;
  if (walk == TW_WALK_ORDERED) return TW_TILING_ORDERED;
  if (walk == TW_WALK_NONE || walk == TW_WALK_SLICES ||
      tw_keeps_blocks(&draft->loaded[side], side, &draft->config.operands[side]))
    return TW_TILING_STRIDED;
  if (draft->tile->reads_boxes) return TW_TILING_TMA;
  if (walk == TW_WALK_BOXES) return draft->tile->reads_quarters ? TW_TILING_TMA : TW_TILING_STRIDED;
  // On a strided stage a cyclic walk is the strided one, except where that has no loader of its
  // own.
  const bool asks_for_tiles = tw_walks_tiles(walk, TW_TILING_ROW_MAJOR) &&
                              draft->config.operands[side].loader != TW_LOADER_SYNC_PARTIAL_CYCLIC;
  if (!draft->tile->wants_panels && !asks_for_tiles) return TW_TILING_STRIDED;
  return side == TW_LHS ? TW_TILING_ROW_MAJOR : TW_TILING_COL_MAJOR;
}

static uint32_t stage_layout_for(const tw_draft *draft, int side) {
  const tw_operand_config *operand = &draft->config.operands[side];
  const tw_loader_info *loader = tw_loader_info_of(operand->loader);
  const uint32_t global = draft->loaded[side].layout;
  const uint32_t along_k = side == TW_LHS ? TW_ROW_MAJOR : TW_COL_MAJOR;
  if (operand->pack) return global;
  if (!PINNED(operands[side].loader) && !PINNED(operands[side].vector_size) &&
      feed_for(draft, side) == TW_FEED_SCATTER)
    return !along_k;
  if (loader->walk == TW_WALK_NONE || loader->is_async) return global;
  if (draft->tile->takes_any_stage) return side == TW_LHS ? along_k : global;
  if (tw_tile_is_matrix(draft->tile))
    return must_lie_along_k(draft, side, operand->stage_dtype) ? along_k : global;
  // A CPU broadcasts Lhs an element at a time, so that may lie either way.
  return draft->unit_kind->has_wide_vectors && side == TW_LHS ? global : !along_k;
}

void tw_complete_loading(tw_draft *draft) {
  const tw_config *config = &draft->config;
  CHOOSE(pipeline, pipeline_for(draft));
  CHOOSE(stages, stages_for(draft));
  for (int side = 0; side < 2; side++) {
    const tw_operand_class *global = &draft->loaded[side];
    CHOOSE(operands[side].loader, loader_for(draft, side));
    const tw_loader_info *loader = tw_loader_info_of(config->operands[side].loader);
    const bool keeps_type = !tw_is_quantised(global) &&
                            (tw_tile_is_matrix(draft->tile)
                                 ? loader->is_async && !(tw_element_bytes(global->dtype) == 1 &&
                                                         is_half(multiplied_dtype(draft, side)))
                                 : loader->is_async || loader->walk == TW_WALK_NONE);
    CHOOSE(operands[side].stage_dtype, keeps_type ? global->dtype : multiplied_dtype(draft, side));
    CHOOSE(operands[side].tiling, tiling_for(draft, side));
    CHOOSE(operands[side].stage_layout, stage_layout_for(draft, side));
  }
}
