#include "generate/compose.h"

#include <stdlib.h>
#include <string.h>

#include "generate/compose_operand.h"
#include "generate/compose_output.h"
#include "generate/compose_pack.h"
#include "generate/launch.h"
#include "slots/kernel.h"
#include "slots/pack.h"
#include "slots/pipeline.h"
#include "slots/schedule.h"
#include "slots/sync.h"
#include "slots/tile.h"

static void define_parameters(tw_outline *outline) {
  const char *result = tw_result_type(outline->kernel);
  tw_parameter parameters[TW_MAX_PARAMETERS];
  const size_t count = tw_parameters_of(outline->kernel, parameters);
  const bool uses_workspace = parameters[count - 1].role == TW_ROLE_COUNT;
  tw_text *text = &outline->constants;
  tw_define(outline, "", "RESULT", "%s", result);
  TW_DEFINE_NUMBERS(outline, "", {"USES_WORKSPACE", uses_workspace},
                    {"EXTRAS", tw_extra_count(outline->kernel)});
  tw_text_printf(text, "#define INPUTS");
  for (size_t nth = 1; nth < count - uses_workspace; nth++)
    tw_text_printf(text, "%s %s", nth > 1 ? "," : "", parameters[nth].name);
  tw_text_printf(text, "\n#define PARAMETERS problem sizes, %s alpha, %s beta", result, result);
  for (size_t nth = 0; nth < count; nth++) {
    const tw_role role = parameters[nth].role;
    const bool is_written = role == TW_ROLE_D || role == TW_ROLE_COUNT;
    const bool may_be_output = role == TW_ROLE_C || role >= TW_ROLE_FIRST_ARGUMENT;
    tw_text_printf(text, ",%s%s%s", nth % 4 == 1 ? " \\\n    " : " ",
                   is_written      ? "global uchar *"
                   : may_be_output ? "input "
                                   : "input restrict ",
                   parameters[nth].name);
  }
  tw_text_printf(text, "\n");
}

static void compose_groundwork(tw_outline *outline) {
  const tw_kernel *kernel = outline->kernel;
  const tw_config *config = &kernel->own;
  const tw_plane *plane = tw_plane_at(config->plane);
  const bool is_swizzled_by_hardware =
      kernel->features & (TW_FEATURE_TMA | TW_FEATURE_GROUP_TENSOR_CORES);
  tw_begin_constants(outline, "Planes", plane->name);
  define_parameters(outline);
  tw_define(outline, "", "MATMUL", "%s", tw_kernel_entry_name(kernel, TW_ENTRY_MATMUL));
  if (config->split_k)
    tw_define(outline, "", "REDUCE", "%s", tw_kernel_entry_name(kernel, TW_ENTRY_REDUCE));
  TW_DEFINE_NUMBERS(
      outline, "", {"PLANE_DIM", config->plane_dim}, {"PLANES", config->planes},
      {"CONSUMERS", config->consumers}, {"BLOCK_PLANES", tw_block_planes(config)},
      {"FIRST_LOAD_UNIT", config->load_planes ? config->planes * config->plane_dim : 0},
      {"TEAMS", config->teams}, {"CAPS_REGISTERS", tw_register_cap(kernel) > 0},
      {"GROUP_UNITS", kernel->units}, {"TEAM_BYTES", kernel->team_bytes},
      {"LOCAL_ALIGNMENT", is_swizzled_by_hardware ? 1024 : 128}, {"ON_CPU", kernel->is_on_cpu},
      {"ON_AMD", kernel->is_on_amd}, {"USES_F64", (kernel->features & TW_FEATURE_F64) != 0},
      {"USES_PTX", (plane->feature & TW_FEATURE_PTX) != 0},
      {"USES_PTX_FP8", kernel->features & TW_TENSOR_CORE_FEATURES &&
                           kernel->device_features & TW_FEATURE_FP8_TENSOR_CORES},
      {"NEEDS_RETARGET", tw_needs_retarget(kernel)},
      {"USES_PTX_PAIRS", (kernel->features & TW_TENSOR_CORE_FEATURES) != 0});
  tw_use(outline, "common/prelude");
  tw_use(outline, kernel->is_on_cpu ? "target/cpu" : "target/gpu");
  tw_use(outline, "common/place");
  tw_use(outline, "common/arguments");
  tw_use(outline, "common/worker");
  tw_use(outline, "common/ring");
  if (kernel->features & (TW_FEATURE_PTX | TW_FEATURE_CP_ASYNC)) tw_use(outline, "ptx/warp");
  tw_use(outline, plane->fragment);
}

static void compose_batch(tw_outline *outline) {
  const tw_signature *own = &outline->kernel->own_signature;
  TW_DEFINE_NUMBERS(outline, "", {"IS_GROUPED", tw_is_grouped(own)},
                    {"RESUMES_SEARCH", tw_is_grouped(own) && outline->kernel->own.persistent},
                    {"GROUPS_ARE_COLUMNS", own->operands[TW_RHS].picking == TW_PICKED_BY_GROUP},
                    {"GROUP_ROW_PARTS", tw_doubling_in(&outline->kernel->signature).m},
                    {"IS_INDEXED", tw_is_indexed(own)});
  static const char *const NAMES[][2] = {{"lhs", "LHS_"}, {"rhs", "RHS_"}, {"out", "OUT_"}};
  const tw_operand_class *classes[] = {&own->operands[TW_LHS], &own->operands[TW_RHS], &own->out};
  if (tw_device_picks(own)) tw_use(outline, "schedule/idle");
  tw_use(outline, tw_is_grouped(own) ? "schedule/grouped" : "schedule/batched");
  if (!tw_is_indexed(own)) return;
  for (uint32_t nth = 0; nth < TW_COUNT(NAMES); nth++) {
    TW_DEFINE_NUMBERS(outline, NAMES[nth][1], {"HAS_INDICES", classes[nth]->picking != 0},
                      {"COUNT_AT", nth});
    tw_use_for(outline, "schedule/index", NAMES[nth][0]);
  }
  tw_use(outline, "schedule/indexed");
}

static void compose_schedule(tw_outline *outline) {
  const tw_kernel *kernel = outline->kernel;
  const tw_config *config = &kernel->own;
  const tw_schedule *schedule = tw_schedule_at(config->schedule);
  tw_begin_constants(outline, "Schedule", schedule->name);
  TW_DEFINE_NUMBERS(outline, "", {"STAGE_M", config->stage_m}, {"STAGE_N", config->stage_n},
                    {"STAGE_K", config->stage_k}, {"PERSISTENT", config->persistent},
                    {"SPLITS_K", config->split_k > 0}, {"PARTIAL_BYTES", tw_partial_bytes(kernel)},
                    {"REDUCE_UNITS", kernel->reduce_units},
                    {"REDUCE_SLICES", tw_reduce_slices(kernel)});
  tw_use(outline, "schedule/job");
  tw_use(outline, schedule->fragment);
  compose_batch(outline);
  tw_use(outline, config->split_k ? "schedule/split" : "schedule/whole");
  tw_use(outline, "schedule/iterator");
}

// Instructions that nothing uses are left out later.
static void compose_instructions(tw_outline *outline) {
  const uint32_t features = outline->kernel->features;
  if (features & TW_FEATURE_CP_ASYNC) tw_use(outline, "ptx/cp_async");
  if (features & TW_FEATURE_PTX) tw_use(outline, "ptx/convert");
  if (features & TW_FEATURE_PTX) tw_use(outline, "ptx/quick");
  if (features & (TW_TENSOR_CORE_FEATURES | TW_FEATURE_TURING_TENSOR_CORES))
    tw_use(outline, "ptx/quarters");
  if (tw_needs_retarget(outline->kernel)) tw_use(outline, "ptx/retarget");
  if (features & TW_FEATURE_TMA) {
    tw_use(outline, "ptx/mbarrier");
    tw_use(outline, "ptx/tensor_map");
    tw_use(outline, "ptx/boxes");
    tw_use(outline, "sync/gate_pairs");
  }
}

static void compose_operands(tw_outline *outline) {
  const tw_operand *lhs = &outline->kernel->operands[TW_LHS];
  const tw_operand *rhs = &outline->kernel->operands[TW_RHS];
  const tw_dtype_info *weights = tw_dtype_info_of(rhs->global.dtype);
  tw_begin_constants(outline, "Operands", "both");
  TW_DEFINE_NUMBERS(
      outline, "",
      {"HAS_PACKED_OPERAND",
       tw_dtype_is_packed(lhs->moved_dtype) || tw_dtype_is_packed(rhs->moved_dtype)},
      {"HAS_DIRECT_OPERAND", !lhs->transfer->has_stage || !rhs->transfer->has_stage},
      {"K_IS_WHOLE_STAGES", outline->kernel->is_on_cpu && weights->ggml &&
                                weights->block_elements % outline->kernel->own.stage_k == 0},
      {"WINDOWS_KNOW_PLACE", tw_is_scaled(&lhs->global) || tw_is_scaled(&rhs->global) ||
                                 lhs->global.form || rhs->global.form ||
                                 tw_engine_loads(outline->kernel)},
      {"COMPLEX_AT", tw_extras_before(outline->kernel, 0)});
  if (outline->kernel->signature.out.form) tw_use(outline, "view/parts");
  tw_use(outline, tw_only_engine_loads(outline->kernel) ? "view/coordinates" : "view/window");
  tw_use(outline, "tiling/shape");
  tw_use(outline, "loader/share");
  tw_use(outline, "dtype/tf32");
  tw_compose_operand(outline, lhs);
  tw_compose_operand(outline, rhs);
}

static void compose_tile(tw_outline *outline) {
  const tw_kernel *kernel = outline->kernel;
  const tw_config *config = &kernel->own;
  const tw_tile_plan *tile = &kernel->tile;
  const tw_dtype_info *sums = tw_dtype_info_of(kernel->sum_dtype);
  tw_begin_constants(outline, "Tile", tile->kind->name);
  tw_define(outline, "", "SUM", "%s", sums->storage);
  tw_define(outline, "", "MATRIX_SUM", "%s", tw_dtype_info_of(tile->matrix_sums)->storage);
  TW_DEFINE_NUMBERS(
      outline, "", {"SUM_IS_INTEGER", sums->kind == TW_KIND_INTEGER},
      {"MATRIX_SUM_IS_INTEGER", tile->matrix_sums == TW_I32}, {"TILE_M", config->tile_m},
      {"TILE_N", config->tile_n}, {"TILE_K", config->tile_k}, {"PARTITION_M", tile->partition_m},
      {"PARTITION_N", tile->partition_n}, {"PARTITION_K", tile->partition_k},
      {"PARTITIONS_K", config->partitions_k}, {"PARTITION_PLANES", tile->kind->partition_planes},
      {"LANES_N", config->lanes_n}, {"TILE_STEPS", tile->steps}, {"SUM_RUN", tile->sum_run},
      {"PARKS_IN_PAIRS", tile->parks_in_pairs}, {"UNIT_SUMS", tile->unit_sums},
      {"WRITING_LANES", tile->writing_lanes}, {"TILE_MINDS_EDGES", tile->kind->minds_edges},
      {"TILE_IS_ASYNC", tile->is_async}, {"PROMOTES_SUMS", tile->promotes_sums},
      {"ROUNDS_TO_TF32", tile->rounds_to_tf32}, {"SPLITS_TO_TF32", tile->splits_to_tf32},
      {"EXCHANGE_AT", kernel->exchange_at}, {"SHARES_FRAGMENTS", tw_shares_fragments(kernel)},
      {"MULTIPLIES_BF16", kernel->operands[TW_LHS].config.stage_dtype == TW_BF16});
  tw_use(outline, "tile/partition");
  tile->kind->compose(outline);
  tw_use(outline, "tile/runs");
  if (tile->kind->works_in_steps) tw_use(outline, "tile/in_steps");
  if (config->partitions_k > 1) tw_use(outline, "tile/along_k");
  if (!tile->kind->reads_boxes) tw_use(outline, "tile/synchronous");
}

static void compose_scaling(tw_outline *outline) {
  const tw_kernel *kernel = outline->kernel;
  const tw_scaling_plan *scaling = &kernel->scaling;
  tw_begin_constants(outline, "Scaling", strchr(scaling->fragment, '/') + 1);
  const tw_operand *lhs = &kernel->operands[TW_LHS];
  const bool quads_share =
      lhs->is_fetched && lhs->scale_span == 1 && kernel->own.stage_k / scaling->group_k % 4 == 0;
  const bool prefetches = lhs->is_fetched && lhs->keeps_blocks && scaling->in_groups &&
                          lhs->global.scale_dtype && lhs->global.block_cols;
  TW_DEFINE_NUMBERS(outline, "", {"QUADS_SHARE_SCALES", quads_share},
                    {"PREFETCHES_SCALES", prefetches}, {"SCALES_IN_GROUPS", scaling->in_groups},
                    {"GROUP_K", scaling->group_k},
                    {"ONES", lhs->config.stage_dtype == TW_BF16 ? 0x3F803F80 : 0x3C003C00});
  tw_use_for(outline, "scaling/factors", "lhs");
  tw_use_for(outline, "scaling/factors", "rhs");
  if (prefetches) tw_use(outline, "scaling/prefetch");
  tw_use_for(outline, "scaling/at_end", "lhs");
  tw_use_for(outline, "scaling/at_end", "rhs");
  tw_use(outline, scaling->fragment);
}

static void define_tensor_maps(tw_outline *outline) {
  const tw_kernel *kernel = outline->kernel;
  TW_DEFINE_NUMBERS(outline, "", {"TENSOR_MAPS_AT", kernel->tensor_maps_at},
                    {"TENSOR_MAPS", TW_TENSOR_MAPS}, {"TENSOR_MAP_BYTES", TW_TENSOR_MAP_BYTES});
}

static void compose_sync(tw_outline *outline) {
  const tw_kernel *kernel = outline->kernel;
  const tw_config *config = &kernel->own;
  const tw_sync_plan *sync = &kernel->sync;
  uint32_t engines = 0;
  bool units_load = false;
  for (int side = 0; side < 2; side++) {
    const tw_transfer *transfer = kernel->operands[side].transfer;
    engines += transfer->uses_engine;
    units_load |= transfer->has_stage && !transfer->uses_engine;
  }
  const uint32_t arriving_units = units_load ? config->load_planes * config->plane_dim : 0;
  tw_begin_constants(outline, "Synchronisation", sync->kind->name);
  TW_DEFINE_NUMBERS(
      outline, "", {"SYNC_IS_COLLECTIVE", sync->is_collective},
      {"SYNC_LEAD", sync->is_collective && config->stages > 2 ? config->stages - 2 : 0},
      {"RELEASES_LATE", kernel->tile.is_async && !sync->is_collective},
      {"READS_RACE_ENGINE",
       engines && (!kernel->tile.kind->reads_boxes || tw_multiplies_by_planes(kernel))},
      {"USES_COPY_GROUPS", tw_kernel_uses_transfer(kernel, &tw_transfer_cp_async)},
      {"USES_GATES", sync->has_gates}, {"GATES_AT", kernel->gates_at},
      {"GATE_BYTES", TW_GATE_BYTES}, {"BOUNDS_WAITS", sync->bounds_waits},
      {"UNITS_LOAD", units_load}, {"FILL_ARRIVALS", engines + arriving_units},
      {"OUTPUT_HAS_GATE", kernel->writer.uses_engine && !sync->is_collective && !units_load},
      {"EARLY_STAGES", sync->early_stages}, {"LOAD_REGISTERS", sync->load_registers},
      {"MULTIPLY_REGISTERS", sync->multiply_registers});
  define_tensor_maps(outline);
  tw_use(outline, sync->kind->fragment);
  if (sync->is_collective) tw_use(outline, "sync/in_step");
}

static void compose_pipeline(tw_outline *outline) {
  const tw_kernel *kernel = outline->kernel;
  tw_begin_constants(outline, "Pipeline", kernel->pipeline->name);
  TW_DEFINE_NUMBERS(outline, "", {"STAGES", kernel->own.stages},
                    {"LOOKS_AHEAD", kernel->looks_ahead});
  tw_use(outline, "pipeline/cursor");
  tw_use(outline, "pipeline/load");
  for (size_t nth = 0; nth < TW_COUNT(kernel->pipeline->fragments); nth++)
    tw_use(outline, kernel->pipeline->fragments[nth]);
}

void tw_compose(const tw_kernel *kernel, tw_text *text) {
  tw_outline outline = {.kernel = kernel};
  compose_groundwork(&outline);
  compose_schedule(&outline);
  compose_instructions(&outline);
  compose_operands(&outline);
  compose_tile(&outline);
  compose_scaling(&outline);
  tw_compose_output(&outline);
  compose_sync(&outline);
  compose_pipeline(&outline);
  tw_use(&outline, "common/prepare");
  tw_use(&outline, "common/matmul");
  if (kernel->own.split_k) tw_use(&outline, "schedule/reduce");
  if (tw_has_pack(&kernel->own)) tw_compose_pack(&outline);
  text->failed |= outline.constants.failed || outline.fragments.failed;
  if (!text->failed) tw_text_printf(text, "%s%s", outline.constants.data, outline.fragments.data);
  free(outline.constants.data);
  free(outline.fragments.data);
}
