// The copy engine takes each patch from local memory, while the plane goes on.
#include "base/numbers.h"
#include "slots/tile.h"
#include "slots/writer.h"

// The first matrix of the caller's epilogue that lies like the output, if there is room for it
// beside three stages. The padding spreads a column over the banks.
static void stage_array(tw_kernel *kernel) {
  enum { OTHER_BYTES = 2048 };  // gates, tensor maps and alignment
  const tw_signature *signature = &kernel->own_signature;
  const tw_config *config = &kernel->own;
  uint32_t nth = 0;
  while (nth < signature->argument_count && !tw_lies_like_output(signature, nth)) nth++;
  if (nth == signature->argument_count || signature->out.layout != TW_ROW_MAJOR ||
      !kernel->tile.kind->holds_quarters || kernel->sync.is_collective ||
      !(kernel->device_features & TW_FEATURE_CP_ASYNC))
    return;
  const uint32_t bytes = tw_element_bytes(signature->arguments[nth].dtype);
  const uint32_t pitch = config->stage_n * bytes + 16;
  const uint32_t stage =
      kernel->operands[TW_LHS].buffer_bytes + kernel->operands[TW_RHS].buffer_bytes;
  const uint32_t needed = 3 * stage + config->consumers * config->stage_m * pitch +
                          config->planes * kernel->writer.bytes + OTHER_BYTES;
  if (kernel->tile.partition_n * bytes % 32 || needed > kernel->local_room) return;
  kernel->writer.staged_argument = nth;
  kernel->writer.array_pitch = pitch;
  kernel->features |= TW_FEATURE_CP_ASYNC;
}

static tw_status derive(tw_kernel *kernel, tw_error *error) {
  tw_writer_plan *writer = &kernel->writer;
  const tw_operand_class *out = &kernel->own_signature.out;
  TW_REQUIRE(
      out->alignment >= 16,
      "writer=tma needs the output's offset, ld and batch strides in multiples of 16 bytes, not %u",
      out->alignment);
  writer->pitch = writer->length * tw_element_bytes(out->dtype);
  TW_REQUIRE(writer->pitch % 16 == 0 && writer->length <= TW_MAX_BOX_EXTENT &&
                 writer->slices <= TW_MAX_BOX_EXTENT && kernel->own.teams == 1,
             "writer=tma cannot copy patches of %u slices of %u bytes for %u teams; use "
             "writer=staged",
             writer->slices, writer->pitch, kernel->own.teams);
  writer->swizzle = tw_swizzle_spanning(writer->pitch);
  writer->bytes =
      (uint32_t)tw_round_up((uint64_t)writer->slices * writer->pitch, 128U << writer->swizzle);
  const uint32_t patches =
      kernel->tile.partition_m / kernel->own.tile_m * (kernel->tile.partition_n / writer->patch_n);
  stage_array(kernel);
  // That, or stages as deep as whole blocks, leave little room.
  const tw_operand *lhs = &kernel->operands[TW_LHS];
  const bool is_cramped =
      writer->array_pitch || lhs->realigns || (lhs->keeps_blocks && kernel->own.stages == 2);
  writer->buffers = patches % 2 == 0 && !is_cramped ? 2 : 1;
  writer->alignment = 16;
  kernel->features |= TW_FEATURE_TMA;
  return TW_OK;
}

const tw_writer tw_writer_tma = {
    .name = "tma",
    .fragment = "writer/tma",
    .gathers = true,
    .uses_engine = true,
    .derive = derive,
};
