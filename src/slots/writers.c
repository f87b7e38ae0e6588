// The writer slot: the patches in which a plane's sums leave, and the local memory that they pass.
#include "base/numbers.h"
#include "slots/slots.h"

enum { CACHE_LINE_BYTES = 128, DIRECT_PATCH_RUNS = 8 };

// Joins as many of the tile's smallest patches as divide the partition, up to `most`.
static void join_patches(tw_kernel *kernel, uint32_t most) {
  const tw_tile_plan *tile = &kernel->tile;
  uint32_t joined = 1;
  while (!tile->minds_edges && 2 * joined <= most &&
         tile->partition_n % (2 * joined * tile->patch_n) == 0)
    joined *= 2;
  kernel->writer.patch_n = joined * tile->patch_n;
  kernel->writer.patch_runs = joined * tile->patch_runs;
}

static tw_status plan_tma_patch(tw_kernel *kernel, uint32_t slices, uint32_t length,
                                tw_error *error) {
  tw_writer_plan *writer = &kernel->writer;
  const tw_operand_class *out = &kernel->own_signature.out;
  TW_REQUIRE(
      out->alignment >= 16,
      "writer=tma needs the output's offset, ld and batch strides in multiples of 16 bytes, not %u",
      out->alignment);
  writer->pitch = length * tw_element_bytes(out->dtype);
  TW_REQUIRE(
      writer->pitch % 16 == 0 && length <= 256 && slices <= 256 && kernel->own.teams == 1,
      "writer=tma cannot copy patches of %u slices of %u bytes for %u teams; use writer=staged",
      slices, writer->pitch, kernel->own.teams);
  for (uint32_t swizzle = TW_SWIZZLE_32; swizzle <= TW_SWIZZLE_128; swizzle++) {
    if (writer->pitch == 16U << swizzle) writer->swizzle = swizzle;
  }
  writer->bytes = (uint32_t)tw_round_up((uint64_t)slices * writer->pitch, 128U << writer->swizzle);
  const uint32_t patches =
      kernel->tile.partition_m / kernel->own.tile_m * (kernel->tile.partition_n / writer->patch_n);
  writer->buffers = patches % 2 == 0 ? 2 : 1;
  writer->alignment = 16;
  kernel->features |= TW_FEATURE_TMA;
  return TW_OK;
}

tw_status tw_derive_writer(tw_kernel *kernel, tw_error *error) {
  const tw_config *config = &kernel->own;
  const tw_tile_plan *tile = &kernel->tile;
  const tw_operand_class *out = &kernel->own_signature.out;
  tw_writer_plan *writer = &kernel->writer;
  const uint32_t bytes = tw_element_bytes(out->dtype);
  const bool is_direct = config->writer == TW_WRITER_DIRECT;
  const uint32_t wanted = is_direct ? TW_MIN(tile->sum_run * bytes, 16) : 16;
  // As for A, a pitch that follows m counts as fully aligned or not at all.
  const uint32_t needed = kernel->signature.out.layout == TW_COL_MAJOR ? TW_MAX_ALIGNMENT : wanted;
  writer->alignment = config->plane_dim > 1 && out->alignment >= needed ? wanted : 1;
  join_patches(kernel, is_direct ? DIRECT_PATCH_RUNS / tile->patch_runs
                                 : CACHE_LINE_BYTES / (tile->patch_n * bytes));
  if (is_direct) return TW_OK;

  TW_REQUIRE(config->tile != TW_TILE_VECMAT,
             "writer=%s needs every lane to hold sums, which those of tile=vecmat do not",
             tw_writer_name(config->writer));
  const bool col_major = out->layout == TW_COL_MAJOR;
  const uint32_t slices = col_major ? writer->patch_n : tile->patch_m;
  const uint32_t length = col_major ? tile->patch_m : writer->patch_n;
  if (config->writer == TW_WRITER_TMA) return plan_tma_patch(kernel, slices, length, error);
  // The padding spreads a column of the patch over the banks.
  writer->pitch = (uint32_t)tw_round_up((uint64_t)length * bytes, 16) + 16;
  writer->bytes = slices * writer->pitch;
  writer->buffers = 1;
  writer->line = TW_MIN(length & -length, TW_MAX(writer->alignment / bytes, 1));
  return TW_OK;
}
