#ifndef TW_DEVICE_PROFILE_H
#define TW_DEVICE_PROFILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <tilewright/profile.h>

typedef enum tw_feature {
  TW_FEATURE_F64 = 1 << 0,
  TW_FEATURE_SUB_GROUPS = 1 << 1,    // of exactly plane_dim units
  TW_FEATURE_PTX = 1 << 2,           // NVIDIA: inline PTX for planes and conversions
  TW_FEATURE_LARGE_LOCAL = 1 << 3,   // NVIDIA: static local memory beyond what the driver reports
  TW_FEATURE_CP_ASYNC = 1 << 4,      // sm_80
  TW_FEATURE_TENSOR_CORES = 1 << 5,  // sm_80
  TW_FEATURE_FP8_TENSOR_CORES = 1 << 6,    // sm_89
  TW_FEATURE_TMA = 1 << 7,                 // sm_90a, with mbarriers
  TW_FEATURE_GROUP_TENSOR_CORES = 1 << 8,  // sm_90a
  TW_FEATURE_CDNA_MATRIX = 1 << 9,
  TW_FEATURE_RDNA3_MATRIX = 1 << 10,
  TW_FEATURE_RDNA4_MATRIX = 1 << 11,
  TW_FEATURE_XMX = 1 << 12,                  // Intel, for planes of 8 or 16
  TW_FEATURE_TURING_TENSOR_CORES = 1 << 13,  // sm_75
} tw_feature;

enum {
  TW_FEATURE_COUNT = 14,
  // These need a known-answer run before they are trusted, and `portable_only` clears them.
  TW_VENDOR_FEATURES = ((1 << TW_FEATURE_COUNT) - 1) & ~TW_FEATURE_F64,
  TW_TENSOR_CORE_FEATURES = TW_FEATURE_TENSOR_CORES | TW_FEATURE_GROUP_TENSOR_CORES,
  TW_AMD_FEATURES = TW_FEATURE_CDNA_MATRIX | TW_FEATURE_RDNA3_MATRIX | TW_FEATURE_RDNA4_MATRIX,
  TW_PROFILE_NAME_CAPACITY = 128,
  TW_MAX_COSTS = 768,
};

struct tw_profile {
  char name[TW_PROFILE_NAME_CAPACITY];
  uint32_t is_cpu;
  uint32_t features;  // tw_feature bits
  uint32_t compute_units;
  uint32_t clock_mhz;
  uint32_t plane_dim;           // 1 on a CPU
  uint32_t max_units;           // in a work-group
  uint32_t local_bytes;         // for a work-group, as the driver reports it
  uint32_t large_local_bytes;   // with TW_FEATURE_LARGE_LOCAL; else the same as local_bytes
  uint32_t vector_bytes;        // a CPU's register: 16, 32 or 64. 16 on a GPU.
  uint32_t unit_registers;      // a CPU's vector registers; a GPU unit's 32-bit ones, at most
  uint32_t flops_per_clock;     // f32, for one compute unit
  uint32_t bandwidth_gb_per_s;  // of global memory; an estimate where it is probed
  uint32_t cache_kib;           // the last level
  uint32_t stack_bytes;  // of a CPU driver's threads in this process; 0 if unknown. Never saved.
  size_t scratch_bytes;  // that a context's pool may hold; 0 if there is no context. Never saved.
  float costs[TW_MAX_COSTS];  // as select/costs.h numbers them; 0 for the built-in value
};

// These go by figures, so that they hold for a saved profile, and without the vendor's features.
static inline bool tw_is_like_amd(const tw_profile *profile) {
  return profile->features & TW_AMD_FEATURES ||
         (!profile->is_cpu && profile->unit_registers == 256);
}

static inline bool tw_is_like_intel(const tw_profile *profile) {
  return !profile->is_cpu && profile->plane_dim <= 16 && profile->unit_registers == 128;
}

const char *tw_feature_name(tw_feature feature);
const tw_profile *tw_profile_builtin(const char *name);  // NULL if there is none

#endif
