#include "slots/config_keys.h"

#include "slots/loader.h"
#include "slots/pipeline.h"
#include "slots/schedule.h"
#include "slots/stage_map.h"
#include "slots/tile.h"
#include "slots/writer.h"

static const char *tile_name(uint32_t row) { return tw_tile_at(row)->name; }
static const char *pipeline_name(uint32_t row) { return tw_pipeline_at(row)->name; }
static const char *plane_name(uint32_t row) { return tw_plane_at(row)->name; }
static const char *writer_name(uint32_t row) { return tw_writer_at(row)->name; }
static const char *schedule_name(uint32_t row) { return tw_schedule_at(row)->name; }
const char *tw_tiling_name(uint32_t value) { return tw_tiling_info_of(value)->name; }
const char *tw_loader_name(uint32_t value) { return tw_loader_info_of(value)->name; }
const char *tw_layout_name(uint32_t value) { return value ? "col-major" : "row-major"; }

const char *tw_swizzle_name(uint32_t value) {
  static const char *const NAMES[] = {"none", "32", "64", "128"};
  return NAMES[value];
}

static const char *switch_name(uint32_t value) { return value ? "on" : "off"; }

static const char *dtype_name(uint32_t value) { return tw_dtype_info_of((tw_dtype)value)->name; }

#define KEY(field) #field, offsetof(tw_config, field), false
#define OPERAND_KEY(field) #field, offsetof(tw_config, operands[TW_LHS].field), true

static const tw_config_key KEYS[] = {
    {KEY(tile), 0, TW_TILE_ROW_COUNT - 1, tile_name, "how one small multiply is done"},
    {KEY(tile_m), 1, 4096, NULL, "rows of a tile"},
    {KEY(tile_n), 1, 4096, NULL, "columns of a tile"},
    {KEY(tile_k), 1, 4096, NULL, "depth of a tile"},
    {KEY(stage_m), 1, 8192, NULL, "rows of a work-group's block"},
    {KEY(stage_n), 1, 8192, NULL, "columns of a work-group's block"},
    {KEY(stage_k), 1, 8192, NULL, "depth of one buffer of the stage"},
    {KEY(planes), 1, 1024, NULL, "planes that multiply"},
    {KEY(partitions_m), 1, 1024, NULL, "partitions that lie along m"},
    {KEY(partitions_n), 1, 1024, NULL, "partitions that lie along n"},
    {KEY(partitions_k), 1, 32, NULL, "partitions that lie along k, and add up their sums", true},
    {KEY(plane_dim), 1, 64, NULL, "units in a plane"},
    {KEY(lanes_m), 1, 64, NULL, "lanes along m in a tile that is not a matrix instruction"},
    {KEY(lanes_n), 1, 64, NULL, "lanes along n in a tile that is not a matrix instruction"},
    {KEY(plane), 0, TW_PLANE_COUNT - 1, plane_name, "how a plane's barrier and sum are done"},
    {KEY(emulate), 0, 1, switch_name, "a matrix tile runs as portable code"},
    {KEY(pipeline), 0, TW_PIPELINE_ROW_COUNT - 1, pipeline_name,
     "how loading overlaps multiplying"},
    {KEY(stages), 1, 16, NULL, "buffers in the stage"},
    {KEY(load_planes), 0, 32, NULL, "extra planes that only load, in a specialized pipeline"},
    {KEY(consumers), 1, 2, NULL, "sets of the multiplying planes, that take blocks in turn", true},
    {KEY(writer), 0, TW_WRITER_ROW_COUNT - 1, writer_name, "how sums reach global memory"},
    {KEY(schedule), 0, TW_SCHEDULE_ROW_COUNT - 1, schedule_name,
     "the order in which blocks are taken"},
    {KEY(band), 1, 1024, NULL, "the most stage rows that a banded schedule walks together"},
    {KEY(persistent), 0, 1, switch_name, "a work-group takes block after block"},
    {KEY(occupancy), 1, 64, NULL, "work-groups meant to share a compute unit"},
    {KEY(split_k), 0, 4096, NULL, "parts of k in the last wave; 0 leaves that code out"},
    {KEY(teams), 1, 64, NULL, "blocks that a work-group multiplies side by side"},
    {KEY(swap), 0, 1, switch_name, "the kernel computes C' = B' A'"},
    {OPERAND_KEY(tiling), 0, TW_TILING_COUNT - 1, tw_tiling_name, "where a tile lies in the stage"},
    {OPERAND_KEY(loader), 0, TW_LOADER_COUNT - 1, tw_loader_name, "which unit moves which line"},
    {OPERAND_KEY(swizzle), 0, TW_SWIZZLE_128, tw_swizzle_name, "bytes that the swizzle spans"},
    {OPERAND_KEY(padding), 0, 64, NULL, "elements after each slice of the stage"},
    {OPERAND_KEY(vector_size), 1, 16, NULL, "elements in a line"},
    {OPERAND_KEY(stage_layout), 0, TW_COL_MAJOR, tw_layout_name, "the layout of the stage"},
    {OPERAND_KEY(stage_dtype), TW_F32, TW_I32, dtype_name, "the element type of the stage"},
    {OPERAND_KEY(pack), 0, 1, switch_name,
     "a launch first copies it, aligned and laid out as its stage", true},
};

const tw_config_key *tw_config_key_at(size_t nth) {
  return nth < TW_COUNT(KEYS) ? &KEYS[nth] : NULL;
}

static size_t offset_of(const tw_config_key *key, tw_side side) {
  return key->offset + (key->per_operand ? side * sizeof(tw_operand_config) : 0);
}

uint32_t tw_config_get(const tw_config *config, const tw_config_key *key, tw_side side) {
  return *(const uint32_t *)((const char *)config + offset_of(key, side));
}

void tw_config_set(tw_config *config, const tw_config_key *key, tw_side side, uint32_t value) {
  *(uint32_t *)((char *)config + offset_of(key, side)) = value;
}
