// A config names one kernel. It speaks of the caller's A, B, m and n, even where `swap` is on.
// Every field is a uint32_t, so that one table of keys can parse, print and list them all.
#ifndef TW_SLOTS_CONFIG_FIELDS_H
#define TW_SLOTS_CONFIG_FIELDS_H

#include <stdint.h>

#include <tilewright/stage.h>

enum {
  TW_TILING_COUNT = TW_TILING_TMA + 1,
  TW_LOADER_COUNT = TW_LOADER_ASYNC_PARTIAL_TMA + 1,
};

typedef struct tw_operand_config {
  uint32_t tiling;        // tw_tiling
  uint32_t loader;        // tw_loader
  uint32_t swizzle;       // tw_swizzle
  uint32_t padding;       // 0 to 64 elements after each slice of the stage
  uint32_t vector_size;   // 1 to 16 elements in a line
  uint32_t stage_layout;  // tw_layout
  uint32_t stage_dtype;   // tw_dtype, not packed
  uint32_t pack;          // off, on: a launch first copies it, in that layout and type
} tw_operand_config;

// A variant is given by its row in its slot's table.
typedef struct tw_config {
  uint32_t tile;
  uint32_t tile_m, tile_n, tile_k;      // 1 to 4096: one small multiply
  uint32_t stage_m, stage_n, stage_k;   // 1 to 8192: a work-group's block, and one buffer's depth
  uint32_t planes;                      // 1 to 1024: those that multiply
  uint32_t partitions_m, partitions_n;  // 1 to 1024: how the planes split the stage
  uint32_t partitions_k;      // 1 to 32: they share each stage's depth, and add up their sums
  uint32_t plane_dim;         // 1 to 64
  uint32_t lanes_m, lanes_n;  // 1 to 64: how lanes share a tile that lets them choose
  uint32_t plane;
  uint32_t emulate;  // off, on: a matrix tile runs as portable code
  uint32_t pipeline;
  uint32_t stages;       // 1 to 16 buffers
  uint32_t load_planes;  // 0 to 32: extra planes that only load
  uint32_t consumers;    // 1, 2: sets of the multiplying planes, that take blocks in turn
  uint32_t writer;
  uint32_t schedule;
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

// The planes that between them hold one set of a block's sums.
static inline uint32_t tw_block_planes(const tw_config *config) {
  return config->planes / (config->consumers * config->partitions_k);
}

// The planes that load, which are those that multiply unless some only load.
static inline uint32_t tw_loading_planes(const tw_config *config) {
  return config->load_planes ? config->load_planes : config->planes;
}

#endif
