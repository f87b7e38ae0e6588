#include "slots/writer.h"

#include "slots/tile.h"

enum { CACHE_LINE_BYTES = 128, UNGATHERED_PATCH_RUNS = 8 };

#define ROW(name, NAME) &tw_writer_##name,
static const tw_writer *const WRITERS[] = {TW_WRITER_ROWS(ROW)};

const tw_writer *tw_writer_at(uint32_t row) {
  return row < TW_COUNT(WRITERS) ? WRITERS[row] : NULL;
}

uint32_t tw_writer_row_for(bool gathers, bool uses_engine) {
  for (uint32_t row = 0; row < TW_COUNT(WRITERS); row++) {
    if (WRITERS[row]->gathers == gathers && WRITERS[row]->uses_engine == uses_engine) return row;
  }
  return 0;
}

// Joins as many of the tile's smallest patches as divide the partition, up to `most`.
static void join_patches(tw_kernel *kernel, uint32_t most) {
  const tw_tile_plan *tile = &kernel->tile;
  uint32_t joined = 1;
  while (!tile->kind->minds_edges && 2 * joined <= most &&
         tile->partition_n % (2 * joined * tile->patch_n) == 0)
    joined *= 2;
  kernel->writer.patch_n = joined * tile->patch_n;
  kernel->writer.patch_runs = joined * tile->patch_runs;
}

tw_status tw_derive_writer(tw_kernel *kernel, tw_error *error) {
  const tw_tile_plan *tile = &kernel->tile;
  const tw_operand_class *out = &kernel->own_signature.out;
  tw_writer_plan *writer = &kernel->writer;
  const tw_writer *kind = writer->kind = WRITERS[kernel->own.writer];
  writer->uses_engine = kind->uses_engine;
  const uint32_t bytes = tw_element_bytes(out->dtype);
  const uint32_t wanted = kind->gathers ? 16 : TW_MIN(tile->sum_run * bytes, 16);
  // As for A, a pitch that follows m counts as fully aligned or not at all.
  const uint32_t needed = kernel->signature.out.layout == TW_COL_MAJOR ? TW_MAX_ALIGNMENT : wanted;
  writer->alignment = kernel->unit_kind->needs_alignment && out->alignment >= needed ? wanted : 1;
  join_patches(kernel, kind->gathers ? CACHE_LINE_BYTES / (tile->patch_n * bytes)
                                     : UNGATHERED_PATCH_RUNS / tile->patch_runs);
  writer->rolls_patches = tw_has_long_epilogue(&kernel->signature) && tile->kind->can_set_runs &&
                          tile->unit_sums > writer->patch_runs * tile->sum_run;
  const bool col_major = out->layout == TW_COL_MAJOR;
  writer->slices = col_major ? writer->patch_n : tile->patch_m;
  writer->length = col_major ? tile->patch_m : writer->patch_n;
  TW_REQUIRE(!kernel->signature.needs_pairs || (!col_major && tile->sum_run % 2 == 0),
             "these complex scalars or this bias need a lane to hold both parts of an element; use "
             "swap=%s, and a tile with two columns to a lane",
             kernel->signature.out.layout == TW_COL_MAJOR ? "on" : "off");
  TW_REQUIRE(!kind->gathers || !tile->kind->leaves_lanes_idle,
             "writer=%s needs every lane to hold sums, which those of tile=%s do not", kind->name,
             tile->kind->name);
  return kind->derive ? kind->derive(kernel, error) : TW_OK;
}
