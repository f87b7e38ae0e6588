#include "slots/kernel.h"

#include <string.h>

#include "platform/compiler.h"
#include "slots/operand.h"
#include "slots/pack.h"
#include "slots/pipeline.h"
#include "slots/realign.h"
#include "slots/scaling.h"
#include "slots/stage_map.h"
#include "slots/swap.h"
#include "slots/sync.h"
#include "slots/tile.h"
#include "slots/writer.h"

enum {
  // A CPU's sums live on the stack of one of the driver's threads.
  CPU_PRIVATE_BYTES = 1 << 20,
  GPU_UNIT_PRIVATE_BYTES = 4096,
};

uint32_t tw_kernel_registers(const tw_kernel *kernel) {
  enum { ADDRESSES_AND_COUNTERS = 24 };
  const tw_tile_plan *tile = &kernel->tile;
  const uint32_t sums =
      tile->kind->minds_edges ? tile->patch_runs * tile->sum_run : tile->unit_sums;
  const uint32_t fragments = tile->fragment_bytes * (kernel->looks_ahead ? 2 : 1);
  uint32_t lines = 0;
  for (int side = 0; side < 2 && !kernel->own.load_planes; side++) {
    const tw_operand *operand = &kernel->operands[side];
    if (!operand->transfer->holds_lines) continue;
    lines += operand->tasks *
             TW_MAX(4, operand->config.vector_size * tw_element_bytes(operand->stage.dtype));
  }
  // With one buffer, the lines are stored before any fragment is loaded.
  const uint32_t held = kernel->own.stages == 1 ? TW_MAX(fragments, lines) : fragments + lines;
  return (sums * tw_element_bytes(kernel->sum_dtype) + held) / 4 + ADDRESSES_AND_COUNTERS;
}

uint32_t tw_working_registers(const tw_kernel *kernel) {
  uint32_t registers = tw_kernel_registers(kernel);
  for (int side = 0; side < 2 && !kernel->own.load_planes; side++) {
    const tw_operand *operand = &kernel->operands[side];
    if (!tw_moves_lines(operand)) continue;
    // A line that is not aligned arrives in a register for each element.
    const bool arrives_apart =
        operand->transfer->holds_lines && operand->alignment < 4 && operand->config.vector_size > 1;
    registers += operand->tasks * (arrives_apart ? 5 : 3) / 2;
  }
  return registers;
}

bool tw_can_cap_registers(const tw_kernel *kernel) {
  return kernel->features & TW_FEATURE_PTX && !kernel->tile.kind->has_large_fragments;
}

uint32_t tw_register_cap(const tw_kernel *kernel) {
  enum { SLACK = 14, FEWEST = 32 };
  const uint32_t budget = tw_register_budget(kernel);
  const bool helps = kernel->own.occupancy > 1 && budget < 255 && tw_can_cap_registers(kernel) &&
                     tw_working_registers(kernel) <= budget + SLACK;
  return helps ? TW_MAX(budget, FEWEST) : 0;
}

static tw_status derive_plane(tw_kernel *kernel, tw_error *error) {
  const tw_config *config = &kernel->own;
  TW_REQUIRE(tw_is_power_of_two(config->plane_dim), "plane_dim=%u is not a power of two",
             config->plane_dim);
  const tw_plane *plane = tw_plane_at(config->plane);
  const tw_tile *tile = kernel->tile.kind;
  const bool uses_engine = kernel->features & TW_FEATURE_TMA;
  const uint32_t demanded = uses_engine ? TW_PLANE_NVIDIA : config->emulate ? 0 : tile->plane;
  const tw_plane *needed = demanded ? tw_plane_at(demanded) : plane;
  TW_REQUIRE(needed->narrowest < needed->widest || config->plane_dim == needed->widest,
             "plane_dim=%u: plane=%s has %u units", config->plane_dim, needed->name,
             needed->widest);
  TW_REQUIRE(plane == needed, "plane=%s: %s%s needs plane=%s", plane->name,
             uses_engine ? "TMA" : "tile=", uses_engine ? "" : tile->name, needed->name);
  TW_REQUIRE(config->emulate || !tile->plane || config->plane == tile->plane,
             "plane=%s: tile=%s needs plane=%s", plane->name, tile->name,
             tw_plane_at(tile->plane)->name);
  TW_REQUIRE(config->plane_dim >= plane->narrowest,
             "plane_dim=%u: a %s has at least %u units; use plane=emulated", config->plane_dim,
             plane->name, plane->narrowest);
  kernel->features |= plane->feature;
  TW_REQUIRE(config->teams == 1 || !config->split_k,
             "teams=%u: teams keep step through k, so it cannot be split; use split_k=0",
             config->teams);
  return TW_OK;
}

static uint32_t reserve(uint32_t *end, uint32_t bytes, uint32_t alignment) {
  if (bytes == 0) return *end;
  const uint32_t at = (uint32_t)tw_round_up(*end, alignment);
  *end = at + bytes;
  return at;
}

// The hardware swizzles by address, so swizzled regions start where its pattern does.
static void lay_out_local_memory(tw_kernel *kernel) {
  const tw_config *config = &kernel->own;
  const tw_writer_plan *writer = &kernel->writer;
  uint32_t end = 0;
  for (int side = 0; side < 2; side++) {
    tw_operand *operand = &kernel->operands[side];
    operand->stage_at = reserve(&end, operand->buffer_bytes * operand->stage.num_stages,
                                128U << operand->config.swizzle);
  }
  // Partitions along k add up their sums where the stages were.
  const uint32_t shares = (config->partitions_k - 1) * tw_block_planes(config) * config->plane_dim *
                          kernel->tile.unit_sums;
  end = TW_MAX(end, shares * tw_element_bytes(kernel->sum_dtype));
  kernel->writer_at =
      reserve(&end, config->planes * writer->buffers * writer->bytes, 128U << writer->swizzle);
  kernel->array_at = reserve(&end, config->consumers * config->stage_m * writer->array_pitch, 16);
  kernel->exchange_at = reserve(&end, kernel->tile.exchange_bytes, 16);
  const uint32_t maps = tw_kernel_uses_tensor_maps(kernel) ? TW_TENSOR_MAPS : 0;
  kernel->tensor_maps_at = reserve(&end, maps * TW_TENSOR_MAP_BYTES, TW_TENSOR_MAP_BYTES);
  const uint32_t gates = kernel->sync.has_gates ? 2 * (config->stages + config->consumers) : 0;
  kernel->gates_at = reserve(&end, gates * TW_GATE_BYTES, TW_GATE_BYTES);
  kernel->team_bytes = (uint32_t)tw_round_up(TW_MAX(end, 1), config->teams > 1 ? 128 : 16);
  kernel->local_bytes = (uint32_t)TW_MIN((uint64_t)kernel->team_bytes * config->teams, UINT32_MAX);
}

#define NEED(condition, format, ...)                                                   \
  do {                                                                                 \
    if (!(condition))                                                                  \
      return TW_FAIL(error, TW_UNSUPPORTED, "%s " format, profile->name, __VA_ARGS__); \
  } while (0)

static tw_status check_device(tw_kernel *kernel, const tw_profile *profile, tw_error *error) {
  const tw_config *config = &kernel->own;
  const uint32_t missing = kernel->features & ~profile->features;
  // The highest bit is the one that the config asked for; the lower ones only come with it.
  NEED(!missing, "has no %s, which this kernel needs",
       tw_feature_name(missing & TW_FEATURE_F64 ? TW_FEATURE_F64
                                                : 1U << tw_highest_bit_place(missing)));
  const bool needs_real_planes =
      kernel->features & TW_FEATURE_SUB_GROUPS || (kernel->tile.instruction && !config->emulate);
  NEED(!needs_real_planes || profile->is_cpu || config->plane_dim == profile->plane_dim,
       "has planes of %u units, not %u", profile->plane_dim, config->plane_dim);
  NEED(kernel->units <= profile->max_units,
       "has at most %u units in a work-group, not %u; use fewer planes", profile->max_units,
       kernel->units);
  const uint32_t local_bytes = tw_local_room(profile);
  NEED(kernel->local_bytes <= local_bytes,
       "has %u bytes of local memory, not %u; use a smaller stage or fewer stages", local_bytes,
       kernel->local_bytes);
  NEED(kernel->pack.local_bytes <= profile->local_bytes,
       "has %u bytes of local memory, and a pack needs %u; use pack=off", profile->local_bytes,
       kernel->pack.local_bytes);
  if (kernel->local_bytes > profile->local_bytes) kernel->features |= TW_FEATURE_LARGE_LOCAL;
  const uint64_t unit_bytes =
      (uint64_t)kernel->tile.unit_sums * tw_element_bytes(kernel->sum_dtype);
  const bool has_small_stack = profile->stack_bytes && profile->stack_bytes / 2 < CPU_PRIVATE_BYTES;
  const uint64_t cpu_bytes = has_small_stack ? profile->stack_bytes / 2 : CPU_PRIVATE_BYTES;
  const uint64_t most = profile->is_cpu ? cpu_bytes / kernel->units : GPU_UNIT_PRIVATE_BYTES;
  NEED(unit_bytes <= most,
       "has room for %llu bytes of sums in a unit, not %llu; use a smaller stage%s",
       (unsigned long long)most, (unsigned long long)unit_bytes,
       has_small_stack ? ", or raise the limit on the stack's size" : "");
  const uint32_t registers = kernel->sync.multiply_registers ? kernel->sync.multiply_registers
                                                             : tw_register_budget(kernel);
  NEED(!kernel->tile.kind->sums_cannot_spill || tw_kernel_registers(kernel) <= registers,
       "has %u registers for each of these units, not %u; use a smaller stage", registers,
       tw_kernel_registers(kernel));
  // The assembler holds each instruction to the even share, whatever the roles trade.
  const uint32_t widest = kernel->own.tile_n / 2 + 26;
  NEED(
      !kernel->tile.kind->sums_cannot_spill || widest <= tw_register_budget(kernel),
      "starts each of these units with %u registers, not %u; use a smaller tile_n, or fewer planes",
      tw_register_budget(kernel), widest);
  return TW_OK;
}

// Before all else, since no other key could help.
static tw_status check_instruction(const tw_kernel *kernel, const tw_profile *profile,
                                   tw_error *error) {
  const tw_tile *tile = tw_tile_of(&kernel->own, profile->features);
  if (!tw_tile_is_matrix(tile) || kernel->own.emulate) return TW_OK;
  NEED(profile->features & tile->instructions->feature, "has no %s, which this kernel needs; %s",
       tw_feature_name(tile->instructions->feature),
       tw_tile_can_be_emulated(tile) ? "use emulate=on, or another tile" : "use another tile");
  return TW_OK;
}

// Bytes that a config stages as narrow floats are summed as floats, and scaled ones that an
// instruction multiplies as they are, as integers.
static tw_dtype sum_dtype_of(const tw_signature *signature, const tw_config *config) {
  for (int side = 0; side < 2 && signature->has_exact_bytes; side++) {
    const tw_dtype stage = config->operands[side].stage_dtype;
    if (tw_dtype_is_float_of(stage, 16) || tw_dtype_is_float_of(stage, 8)) return TW_F32;
  }
  const bool multiplies_codes =
      tw_tile_is_matrix(tw_tile_at(config->tile)) && config->operands[TW_LHS].stage_dtype == TW_I8;
  return signature->may_sum_codes && multiplies_codes ? TW_I32 : tw_sum_dtype(signature);
}

static bool mentions_f64(const tw_signature *signature) {
  for (size_t nth = 0; nth < signature->argument_count; nth++) {
    if (signature->arguments[nth].dtype == TW_F64) return true;
  }
  return tw_sum_dtype(signature) == TW_F64 || signature->out.dtype == TW_F64 ||
         signature->c_dtype == TW_F64 || signature->bias_dtype == TW_F64;
}

// Parsed values are in range, but those that are worked out from extreme pins may not be.
static tw_status check_ranges(const tw_config *config, tw_error *error) {
  const tw_config_key *key = NULL;
  for (size_t nth = 0; (key = tw_config_key_at(nth)); nth++) {
    for (int side = 0; side <= key->per_operand; side++) {
      const uint32_t value = tw_config_get(config, key, side);
      TW_REQUIRE(value >= key->min && value <= key->max,
                 "the pinned keys lead to %s=%u, which is outside %u to %u", key->name, value,
                 key->min, key->max);
    }
  }
  return TW_OK;
}

#define STEP(call)          \
  do {                      \
    TW_TRY(call);           \
    kernel->steps_passed++; \
  } while (0)

tw_status tw_kernel_derive(const tw_signature *signature, const tw_config *config,
                           const tw_profile *profile, tw_kernel *kernel, tw_error *error) {
  memset(kernel, 0, sizeof *kernel);
  kernel->config = *config;
  kernel->signature = *signature;
  kernel->own = config->swap ? tw_swap_config(config) : *config;
  kernel->own_signature = config->swap ? tw_swap_signature(signature) : *signature;
  kernel->features = mentions_f64(signature) ? TW_FEATURE_F64 : 0;
  kernel->unit_kind = tw_unit_kind_of(config->plane_dim);
  kernel->is_on_cpu = profile->is_cpu;
  kernel->is_on_amd = tw_is_like_amd(profile);
  kernel->is_on_intel = tw_is_like_intel(profile);
  kernel->device_features = profile->features;
  kernel->units = (config->planes + config->load_planes) * config->plane_dim * config->teams;
  kernel->reduce_units =
      profile->is_cpu || profile->max_units < 256 ? TW_MIN(64, profile->max_units) : 256;
  kernel->compute_units = profile->compute_units;
  kernel->cache_kib = profile->cache_kib;
  kernel->local_room = tw_local_room(profile);
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    tw_operand *operand = &kernel->operands[side];
    operand->side = side;
    memcpy(operand->name, (side == TW_LHS) != config->swap ? "lhs" : "rhs", sizeof operand->name);
    operand->config = kernel->own.operands[side];
  }
  STEP(check_ranges(config, error));
  kernel->sum_dtype = sum_dtype_of(signature, config);
  STEP(tw_derive_packs(kernel, error));
  STEP(check_instruction(kernel, profile, error));
  tw_derive_realigning(kernel);
  STEP(tw_derive_tile(kernel, error));
  STEP(tw_derive_scaling(kernel, error));
  STEP(tw_derive_operand(kernel, TW_LHS, error));
  STEP(tw_derive_operand(kernel, TW_RHS, error));
  STEP(tw_derive_pipeline(kernel, error));
  STEP(tw_derive_sync(kernel, error));
  STEP(tw_derive_writer(kernel, error));
  STEP(derive_plane(kernel, error));
  lay_out_local_memory(kernel);
  return check_device(kernel, profile, error);
}

tw_status tw_kernel_accepts(const tw_kernel *kernel, const tw_signature *signature,
                            tw_error *error) {
  const bool swap = kernel->config.swap;
  const uint32_t needed[] = {tw_source_alignment(kernel, swap), tw_source_alignment(kernel, !swap),
                             kernel->writer.alignment};
  static const char *const NAMES[] = {"a", "b", "the output"};
  tw_signature aligned = *signature;
  tw_operand_class *classes[] = {&aligned.operands[TW_LHS], &aligned.operands[TW_RHS],
                                 &aligned.out};
  const tw_operand_class *planned[] = {&kernel->signature.operands[TW_LHS],
                                       &kernel->signature.operands[TW_RHS], &kernel->signature.out};
  for (int nth = 0; nth < 3; nth++) {
    if (classes[nth]->alignment < needed[nth]) {
      return TW_FAIL(error, TW_INVALID_ARGUMENT,
                     "%s: the plan's kernel needs offset, ld and batch strides in multiples of %u "
                     "bytes, not %u; make a plan for this problem",
                     NAMES[nth], needed[nth], classes[nth]->alignment);
    }
    classes[nth]->alignment = planned[nth]->alignment;
  }
  if (memcmp(&aligned, &kernel->signature, sizeof aligned) == 0) return TW_OK;
  for (int nth = 0; nth < 3; nth++) {
    if (classes[nth]->picking == planned[nth]->picking) continue;
    return TW_FAIL(error, TW_INVALID_ARGUMENT,
                   "%s: its groups or indices differ from the plan's; make a plan for this problem",
                   NAMES[nth]);
  }
  return TW_FAIL(error, TW_INVALID_ARGUMENT,
                 "the problem's types, layouts, scaling or epilogue differ from the plan's; make a "
                 "plan for this problem");
}
