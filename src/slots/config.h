// A config names one kernel. It speaks of the caller's A, B, m and n, even where `swap` is on.
// Every field is a uint32_t, so that one table of keys can parse, print and list them all.
#ifndef TW_SLOTS_CONFIG_H
#define TW_SLOTS_CONFIG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <tilewright/stage.h>
#include <tilewright/status.h>

typedef enum tw_tile {
  TW_TILE_REGISTER,
  TW_TILE_VECMAT,
  TW_TILE_MMA,
  TW_TILE_WGMMA,
  TW_TILE_MFMA,
  TW_TILE_WMMA,  // the device's own generation, or else RDNA3's
  TW_TILE_WMMA_RDNA4,
  TW_TILE_DPAS,
  TW_TILE_COUNT,
} tw_tile;

typedef enum tw_pipeline {
  TW_PIPELINE_NAIVE,
  TW_PIPELINE_SIMPLE,
  TW_PIPELINE_DOUBLE,
  TW_PIPELINE_ORDERED,
  TW_PIPELINE_MULTISTAGE,
  TW_PIPELINE_SPECIALIZED,
  TW_PIPELINE_COUNT,
} tw_pipeline;

typedef enum tw_plane { TW_PLANE_EMULATED, TW_PLANE_SUB_GROUP, TW_PLANE_NVIDIA } tw_plane;
typedef enum tw_writer { TW_WRITER_DIRECT, TW_WRITER_STAGED, TW_WRITER_TMA } tw_writer;
typedef enum tw_schedule { TW_SCHEDULE_ROW, TW_SCHEDULE_COL, TW_SCHEDULE_BANDED } tw_schedule;

enum {
  TW_TILING_COUNT = TW_TILING_TMA + 1,
  TW_LOADER_COUNT = TW_LOADER_ASYNC_PARTIAL_TMA + 1,
  TW_CONFIG_TEXT_CAPACITY = 1024,  // holds any canonical text
};

typedef struct tw_operand_config {
  uint32_t tiling;        // tw_tiling
  uint32_t loader;        // tw_loader
  uint32_t swizzle;       // tw_swizzle
  uint32_t padding;       // 0 to 64 elements after each slice of the stage
  uint32_t vector_size;   // 1 to 16 elements in a line
  uint32_t stage_layout;  // tw_layout
  uint32_t stage_dtype;   // tw_dtype, not packed
} tw_operand_config;

typedef struct tw_config {
  uint32_t tile;                        // tw_tile
  uint32_t tile_m, tile_n, tile_k;      // 1 to 4096: one small multiply
  uint32_t stage_m, stage_n, stage_k;   // 1 to 8192: a work-group's block, and one buffer's depth
  uint32_t planes;                      // 1 to 1024: those that multiply
  uint32_t partitions_m, partitions_n;  // 1 to 1024: how the planes split the stage
  uint32_t plane_dim;                   // 1 to 64
  uint32_t lanes_m, lanes_n;            // 1 to 64: how lanes share a register or vecmat tile
  uint32_t plane;                       // tw_plane
  uint32_t emulate;                     // off, on: a matrix tile runs as portable code
  uint32_t pipeline;                    // tw_pipeline
  uint32_t stages;                      // 1 to 16 buffers
  uint32_t load_planes;                 // 0 to 32: extra planes of a specialized pipeline
  uint32_t writer;                      // tw_writer
  uint32_t schedule;                    // tw_schedule
  uint32_t band;                  // 1 to 1024 stage rows that a banded schedule walks together
  uint32_t persistent;            // off, on: a work-group takes block after block
  uint32_t occupancy;             // 1 to 64 work-groups meant to share a compute unit
  uint32_t split_k;               // 0 to 4096 parts of k in the last wave; 0: no such code
  uint32_t teams;                 // 1 to 64 blocks that a work-group multiplies side by side
  uint32_t swap;                  // off, on: the kernel computes C' = B' A'
  tw_operand_config operands[2];  // by tw_side
} tw_config;

// A partial config: a field of `value` counts where the same field of `given` is 1.
typedef struct tw_pins {
  tw_config value;
  tw_config given;
} tw_pins;

typedef struct tw_config_key {
  const char *name;
  size_t offset;  // in tw_config; of Lhs's field, for a per-operand key
  bool per_operand;
  uint32_t min, max;
  const char *(*value_name)(uint32_t value);  // NULL for a number
  const char *help;
} tw_config_key;

// The keys in the order of canonical text; NULL past the last.
const tw_config_key *tw_config_key_at(size_t nth);
uint32_t tw_config_get(const tw_config *config, const tw_config_key *key, tw_side side);
void tw_config_set(tw_config *config, const tw_config_key *key, tw_side side, uint32_t value);
// What the key allows: "1 to 16", or "off, on".
void tw_config_key_values(const tw_config_key *key, char text[TW_CONFIG_TEXT_CAPACITY]);

// NULL and "" pin nothing. Allocates nothing.
tw_status tw_config_parse(const char *text, tw_pins *pins, tw_error *error);
void tw_config_format(const tw_config *config, char text[TW_CONFIG_TEXT_CAPACITY]);
void tw_pins_format(const tw_pins *pins, char text[TW_CONFIG_TEXT_CAPACITY]);
tw_pins tw_pins_of(const tw_config *config);  // pins every key
bool tw_pins_allow(const tw_pins *pins, const tw_config *config);

// How config text spells a value.
const char *tw_tile_name(uint32_t value);
const char *tw_pipeline_name(uint32_t value);
const char *tw_plane_name(uint32_t value);
const char *tw_writer_name(uint32_t value);
const char *tw_schedule_name(uint32_t value);
const char *tw_tiling_name(uint32_t value);
const char *tw_loader_name(uint32_t value);
const char *tw_swizzle_name(uint32_t value);
const char *tw_layout_name(uint32_t value);

#endif
