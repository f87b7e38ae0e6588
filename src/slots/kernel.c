#include "slots/kernel.h"

#include <string.h>

#include "base/numbers.h"
#include "slots/slots.h"

enum {
  GATE_PAIR_BYTES = 16,
  TENSOR_MAP_DRAFT_BYTES = 3 * 128,
  // A CPU's sums live on the stack of one of the driver's threads.
  CPU_PRIVATE_BYTES = 1 << 20,
  GPU_UNIT_PRIVATE_BYTES = 4096,
};

bool tw_kernel_uses_transfer(const tw_kernel *kernel, tw_transfer transfer) {
  return kernel->operands[TW_LHS].transfer == transfer ||
         kernel->operands[TW_RHS].transfer == transfer;
}

bool tw_kernel_uses_gates(const tw_kernel *kernel) {
  return kernel->roles_use_gates || tw_kernel_uses_transfer(kernel, TW_TRANSFER_TMA);
}

bool tw_kernel_uses_tensor_maps(const tw_kernel *kernel) {
  return kernel->own.writer == TW_WRITER_TMA || tw_kernel_uses_transfer(kernel, TW_TRANSFER_TMA);
}

uint32_t tw_kernel_registers(const tw_kernel *kernel) {
  enum { ADDRESSES_AND_COUNTERS = 24 };
  const tw_tile_plan *tile = &kernel->tile;
  const uint32_t sums = tile->minds_edges ? tile->patch_runs * tile->sum_run : tile->unit_sums;
  uint32_t bytes = sums * tw_element_bytes(kernel->sum_dtype) +
                   tile->fragment_bytes * (kernel->looks_ahead ? 2 : 1);
  for (int side = 0; side < 2 && !kernel->own.load_planes; side++) {
    const tw_operand *operand = &kernel->operands[side];
    if (operand->transfer != TW_TRANSFER_REGISTERS) continue;
    bytes += operand->tasks *
             TW_MAX(4, operand->config.vector_size * tw_element_bytes(operand->config.stage_dtype));
  }
  return bytes / 4 + ADDRESSES_AND_COUNTERS;
}

static tw_status derive_plane(tw_kernel *kernel, tw_error *error) {
  const tw_config *config = &kernel->own;
  TW_REQUIRE(tw_is_power_of_two(config->plane_dim), "plane_dim=%u is not a power of two",
             config->plane_dim);
  const bool needs_warps = kernel->features & (TW_FEATURE_MMA | TW_FEATURE_TMA | TW_FEATURE_WGMMA);
  TW_REQUIRE(!(needs_warps || config->plane == TW_PLANE_NVIDIA) || config->plane_dim == 32,
             "plane_dim=%u: NVIDIA's planes have 32 units", config->plane_dim);
  TW_REQUIRE(config->plane != TW_PLANE_SUB_GROUP || config->plane_dim >= 4,
             "plane_dim=%u: a sub-group has at least 4 units; use plane=emulated",
             config->plane_dim);
  if (config->plane == TW_PLANE_NVIDIA) kernel->features |= TW_FEATURE_PTX;
  if (config->plane == TW_PLANE_SUB_GROUP) kernel->features |= TW_FEATURE_SUB_GROUPS;
  TW_REQUIRE(!needs_warps || config->plane == TW_PLANE_NVIDIA,
             "plane=%s: mma, wgmma and TMA need plane=nvidia", tw_plane_name(config->plane));
  TW_REQUIRE(!(kernel->features & TW_FEATURE_DPAS) || config->plane == TW_PLANE_SUB_GROUP,
             "plane=%s: dpas needs plane=sub-group", tw_plane_name(config->plane));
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
  kernel->writer_at =
      reserve(&end, config->planes * writer->buffers * writer->bytes, 128U << writer->swizzle);
  kernel->exchange_at = reserve(&end, kernel->tile.exchange_bytes, 16);
  kernel->drafts_at =
      reserve(&end, tw_kernel_uses_tensor_maps(kernel) ? TENSOR_MAP_DRAFT_BYTES : 0, 128);
  kernel->gates_at =
      reserve(&end, tw_kernel_uses_gates(kernel) ? config->stages * GATE_PAIR_BYTES : 0, 8);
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
                                                : 1U << (31 - __builtin_clz(missing))));
  const bool needs_real_planes =
      config->plane == TW_PLANE_SUB_GROUP || (config->tile >= TW_TILE_MMA && !config->emulate);
  NEED(!needs_real_planes || profile->is_cpu || config->plane_dim == profile->plane_dim,
       "has planes of %u units, not %u", profile->plane_dim, config->plane_dim);
  NEED(kernel->units <= profile->max_units,
       "has at most %u units in a work-group, not %u; use fewer planes", profile->max_units,
       kernel->units);
  const uint32_t local_bytes = profile->features & TW_FEATURE_LARGE_LOCAL
                                   ? profile->large_local_bytes
                                   : profile->local_bytes;
  NEED(kernel->local_bytes <= local_bytes,
       "has %u bytes of local memory, not %u; use a smaller stage or fewer stages", local_bytes,
       kernel->local_bytes);
  if (kernel->local_bytes > profile->local_bytes) kernel->features |= TW_FEATURE_LARGE_LOCAL;
  const uint64_t unit_bytes =
      (uint64_t)kernel->tile.unit_sums * tw_element_bytes(kernel->sum_dtype);
  const uint64_t most =
      profile->is_cpu ? CPU_PRIVATE_BYTES / kernel->units : GPU_UNIT_PRIVATE_BYTES;
  NEED(unit_bytes <= most,
       "has room for %llu bytes of sums in a unit, not %llu; use a smaller stage",
       (unsigned long long)most, (unsigned long long)unit_bytes);
  // wgmma names all its sums in one instruction, so they cannot spill.
  const uint32_t registers =
      kernel->multiply_registers
          ? kernel->multiply_registers
          : TW_MIN(255, 65536 / (tw_round_up(kernel->units, 128) * config->occupancy) / 8 * 8);
  NEED(config->tile != TW_TILE_WGMMA || tw_kernel_registers(kernel) <= registers,
       "has %u registers for each of these units, not %u; use a smaller stage", registers,
       tw_kernel_registers(kernel));
  return TW_OK;
}

static bool mentions_f64(const tw_signature *signature) {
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
  kernel->sum_dtype = tw_sum_dtype(signature);
  kernel->features = mentions_f64(signature) ? TW_FEATURE_F64 : 0;
  kernel->is_on_cpu = profile->is_cpu;
  kernel->device_features = profile->features;
  kernel->units = (config->planes + config->load_planes) * config->plane_dim * config->teams;
  kernel->reduce_units =
      profile->is_cpu || profile->max_units < 256 ? TW_MIN(64, profile->max_units) : 256;
  kernel->compute_units = profile->compute_units;
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    tw_operand *operand = &kernel->operands[side];
    operand->side = side;
    memcpy(operand->name, (side == TW_LHS) != config->swap ? "lhs" : "rhs", sizeof operand->name);
    operand->global = kernel->own_signature.operands[side];
    operand->config = kernel->own.operands[side];
  }
  STEP(check_ranges(config, error));
  STEP(tw_derive_tile(kernel, error));
  STEP(tw_derive_operand(kernel, TW_LHS, error));
  STEP(tw_derive_operand(kernel, TW_RHS, error));
  STEP(tw_derive_pipeline(kernel, error));
  STEP(tw_derive_writer(kernel, error));
  STEP(derive_plane(kernel, error));
  lay_out_local_memory(kernel);
  return check_device(kernel, profile, error);
}

tw_status tw_kernel_accepts(const tw_kernel *kernel, const tw_signature *signature,
                            tw_error *error) {
  const bool swap = kernel->config.swap;
  const uint32_t needed[] = {kernel->operands[swap].alignment, kernel->operands[!swap].alignment,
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
  return TW_FAIL(error, TW_INVALID_ARGUMENT,
                 "the problem's types, layouts, scaling or epilogue differ from the plan's; make a "
                 "plan for this problem");
}
