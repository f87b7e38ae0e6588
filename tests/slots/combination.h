// The enumeration of tiling x loader x pipeline x planes, one operand at a time. Needs no device.
#ifndef TW_TESTS_COMBINATION_H
#define TW_TESTS_COMBINATION_H

#include "host_case.h"
#include "platform/compiler.h"
#include "select/select.h"
#include "slots/pipeline.h"

typedef struct combination {
  uint32_t side, tiling, loader, pipeline, planes;
} combination;

enum {
  PLANE_COUNTS = 5,  // 1, 2, 3, 4 and 8
  COMBINATIONS = 2 * TW_TILING_COUNT * TW_LOADER_COUNT * TW_PIPELINE_ROW_COUNT * PLANE_COUNTS,
};

combination combination_at(size_t nth);

// A case with no shape yet, and the keys that are pinned for it.
typedef struct trial {
  const tw_profile *profile;
  matmul_case spec;
  char pins[TW_CONFIG_TEXT_CAPACITY];
} trial;

// An aligned f32 case with no pins. The two bits of `layouts` make A and B column-major.
trial trial_of(const tw_profile *profile, uint32_t layouts);

// Adds keys to the pins.
TW_PRINTF(2, 3)
void trial_pin(trial *subject, const char *format, ...);
void trial_pin_combination(trial *subject, combination pinned);

// What the selector makes of the pins, for a problem of middling size.
tw_workload trial_workload(const trial *subject);
tw_status trial_select(const trial *subject, tw_ranking *ranking, tw_error *error);
tw_status trial_complete(const trial *subject, tw_kernel *kernel, tw_error *error);

// Draws the types, the alignment and the keys that are not pinned yet, keeping each draw that the
// selector accepts, and then pins every key. The stage comes out small, to compile quickly.
// Fails only if the pins that it started with are refused.
tw_status trial_draw(trial *subject, uint64_t seed, tw_error *error);

// The words with which try-case repeats the trial.
enum { TRIAL_TEXT_CAPACITY = TW_CONFIG_TEXT_CAPACITY + 128 };
void trial_format(const trial *subject, char text[TRIAL_TEXT_CAPACITY]);

#endif
