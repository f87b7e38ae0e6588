#include "slots/pack.h"

#include "base/numbers.h"
#include "slots/tile.h"

enum { CACHE_LINE_BYTES = 128 };

bool tw_pack_converts(const tw_operand_class *source, tw_dtype stage, tw_dtype sums) {
  if (stage == source->rounds_to) return true;
  return stage != source->dtype && !tw_dtype_is_packed(source->dtype) &&
         !source->zero_point_dtype && tw_dtype_info_of(sums)->kind == TW_KIND_FLOAT &&
         (stage == sums || tw_dtype_is_float_of(stage, 16)) && tw_dtype_holds(stage, source->dtype);
}

tw_operand_class tw_loaded_class(const tw_operand_class *source, const tw_operand_config *config,
                                 tw_dtype sums) {
  tw_operand_class loaded = *source;
  if (!config->pack) return loaded;
  loaded.layout = config->stage_layout;
  loaded.alignment = TW_MAX_ALIGNMENT;
  loaded.form = TW_NOT_COMPLEX;
  if (tw_pack_converts(source, config->stage_dtype, sums)) loaded.dtype = config->stage_dtype;
  return loaded;
}

tw_status tw_derive_packs(tw_kernel *kernel, tw_error *error) {
  const tw_tile *tile = tw_tile_at(kernel->own.tile);
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    tw_operand *operand = &kernel->operands[side];
    const tw_operand_class *source = &kernel->own_signature.operands[side];
    TW_REQUIRE(!operand->config.pack || !tw_dtype_is_packed(source->dtype),
               "%s.pack=on: a pack copies elements of a byte or more, and %s is read in place; use "
               "%s.pack=off",
               operand->name, tw_dtype_info_of(source->dtype)->name, operand->name);
    TW_REQUIRE(!operand->config.pack || !tw_device_picks(&kernel->signature),
               "%s.pack=on: groups and indexed batches are read in place; use %s.pack=off",
               operand->name, operand->name);
    operand->global = tw_loaded_class(source, &operand->config, kernel->sum_dtype);
    operand->is_in_spans = source->dtype == TW_F32 && operand->global.dtype == TW_I8;
    TW_REQUIRE(!operand->is_in_spans || tile->reads_spans,
               "%s.stage_dtype=i8: tile=%s cannot read f32 that is rounded to 8 bits; leave one of "
               "them out",
               operand->name, tile->name);
    if (!operand->config.pack) continue;
    kernel->pack.units = kernel->reduce_units;
    if (operand->is_in_spans) continue;
    const uint32_t length = tw_pack_side(operand);
    const uint32_t bytes = tw_element_bytes(operand->global.dtype);
    TW_REQUIRE(kernel->reduce_units % length == 0,
               "%s.pack=on needs work-groups of %u units; use %s.pack=off", operand->name, length,
               operand->name);
    kernel->pack.local_bytes =
        TW_MAX(kernel->pack.local_bytes, length * (length * bytes + TW_MAX(bytes, 4)));
  }
  return TW_OK;
}

uint32_t tw_pack_side(const tw_operand *operand) {
  return tw_element_bytes(operand->global.dtype) > 4 ? 32 : 64;
}

tw_packed_shape tw_packed_shape_of(const tw_operand *operand, uint32_t outer, uint32_t k) {
  if (operand->is_in_spans) {
    const uint64_t spans = tw_ceil_div(k, TW_SPAN_ELEMENTS);
    return (tw_packed_shape){outer, spans * TW_SPAN_BYTES,
                             outer * tw_ceil_div(spans, TW_SQUARE_SPANS)};
  }
  const bool along_k = tw_k_is_contiguous(operand->side, operand->global.layout);
  const uint32_t bytes = tw_element_bytes(operand->global.dtype);
  const uint64_t length = (uint64_t)(along_k ? k : outer) * bytes;
  // Short slices would be mostly padding if each started a line of the cache.
  const uint32_t step = length > 2ULL * CACHE_LINE_BYTES ? CACHE_LINE_BYTES : TW_SECTOR_BYTES;
  const uint32_t side = tw_pack_side(operand);
  return (tw_packed_shape){along_k ? outer : k, tw_round_up(length, step) / bytes,
                           tw_ceil_div(outer, side) * tw_ceil_div(k, side)};
}
