// The tables of variants. Each slot validates its own part of a config, and sizes it.
#ifndef TW_SLOTS_SLOTS_H
#define TW_SLOTS_SLOTS_H

#include "base/error.h"
#include "problem/dtype.h"
#include "slots/kernel.h"

// Refuses a config that cannot exist.
#define TW_REQUIRE(condition, ...)                                           \
  do {                                                                       \
    if (!(condition)) return TW_FAIL(error, TW_INVALID_CONFIG, __VA_ARGS__); \
  } while (0)

// In the order in which they run.
tw_status tw_derive_tile(tw_kernel *kernel, tw_error *error);
tw_status tw_derive_operand(tw_kernel *kernel, tw_side side, tw_error *error);
tw_status tw_derive_pipeline(tw_kernel *kernel, tw_error *error);
tw_status tw_derive_writer(tw_kernel *kernel, tw_error *error);

typedef enum tw_walk {
  TW_WALK_NONE,
  TW_WALK_CYCLIC,
  TW_WALK_STRIDED,
  TW_WALK_TILEWISE,
  TW_WALK_ORDERED,
  TW_WALK_SLICES,
  TW_WALK_BOXES,
} tw_walk;

typedef struct tw_loader_info {
  tw_walk walk;
  bool is_async;
  bool is_partial;
} tw_loader_info;

const tw_loader_info *tw_loader_info_of(uint32_t loader);
tw_status tw_loader_validate_with_config(const tw_kernel *kernel, const tw_operand *operand,
                                         tw_error *error);
tw_status tw_loader_validate_with_problem(const tw_operand *operand, tw_error *error);

// One matrix instruction of one vendor. A new one is a row here, and the three fragments it names.
typedef struct tw_instruction {
  tw_tile tile;
  tw_feature feature;
  const char *name;  // tile/<name>_layout, tile/<name>_holders and tile/<name>
  uint32_t plane_dim, m, n;
  uint32_t k_bytes;  // f64 has the depth of f32
  uint32_t sum_run;
  uint32_t word_bytes[2];  // of a fragment's words, by side
  uint32_t copies;         // lanes that hold each element of Lhs and Rhs
  uint32_t dtypes;         // 1 << tw_dtype
} tw_instruction;

const tw_instruction *tw_instruction_at(uint32_t nth);  // NULL past the last

// Prefers one that the device has. A `plane_dim` of 0 matches any. NULL if there is none.
const tw_instruction *tw_instruction_for(uint32_t tile, uint32_t plane_dim, uint32_t features);
uint32_t tw_instruction_depth(const tw_instruction *instruction, tw_dtype dtype);
uint32_t tw_instruction_features(const tw_instruction *instruction, tw_dtype dtype);

// C' = B' A'. Each is its own inverse.
tw_signature tw_swap_signature(const tw_signature *signature);
tw_pins tw_swap_pins(const tw_pins *pins);
tw_config tw_swap_config(const tw_config *config);

static inline uint32_t tw_element_bytes(uint32_t dtype) {
  return tw_dtype_info_of((tw_dtype)dtype)->block_bytes;
}

// Whether k is the contiguous dimension of an operand that lies in this layout.
static inline bool tw_k_is_contiguous(tw_side side, uint32_t layout) {
  return (side == TW_LHS) == (layout == TW_ROW_MAJOR);
}

static inline bool tw_is_scaled(const tw_operand_class *operand) {
  return operand->scale_dtype || operand->zero_point_dtype;
}

static inline bool tw_stays_packed(const tw_operand_class *operand, uint32_t loader) {
  return tw_dtype_info_of(operand->dtype)->kind == TW_KIND_BLOCK &&
         tw_loader_info_of(loader)->is_async;
}

static inline bool tw_is_quantised(const tw_operand_class *operand) {
  return tw_is_scaled(operand) || tw_dtype_is_packed(operand->dtype);
}

#endif
