#include "combination.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/random.h"
#include "slots/loader.h"
#include "slots/schedule.h"
#include "slots/tile.h"

static const char *const SIDES[] = {"lhs", "rhs"};

static uint32_t next_digit(size_t *number, uint32_t base) {
  const uint32_t digit = *number % base;
  *number /= base;
  return digit;
}

combination combination_at(size_t nth) {
  static const uint32_t PLANES[PLANE_COUNTS] = {1, 2, 3, 4, 8};
  combination result;
  result.planes = PLANES[next_digit(&nth, PLANE_COUNTS)];
  result.tiling = next_digit(&nth, TW_TILING_COUNT);
  result.loader = next_digit(&nth, TW_LOADER_COUNT);
  result.pipeline = next_digit(&nth, TW_PIPELINE_ROW_COUNT);
  result.side = next_digit(&nth, 2);
  return result;
}

trial trial_of(const tw_profile *profile, uint32_t layouts) {
  const tw_problem problem = {
      .alpha = 1, .dtype = TW_F32, .a.layout = layouts / 2 % 2, .b.layout = layouts % 2};
  return (trial){profile, .spec = {problem, .pitch = PITCH_ALIGNED}};
}

void trial_pin(trial *subject, const char *format, ...) {
  size_t used = strlen(subject->pins);
  if (used) subject->pins[used++] = ',';
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(subject->pins + used, sizeof subject->pins - used, format, arguments);
  va_end(arguments);
}

void trial_pin_combination(trial *subject, combination pinned) {
  if (!*subject->pins)
    trial_pin(subject, "pipeline=%s,planes=%u", tw_pipeline_at(pinned.pipeline)->name,
              pinned.planes);
  trial_pin(subject, "%s.tiling=%s,%s.loader=%s", SIDES[pinned.side], tw_tiling_name(pinned.tiling),
            SIDES[pinned.side], tw_loader_name(pinned.loader));
}

tw_workload trial_workload(const trial *subject) {
  tw_problem problem = subject->spec.problem;
  problem.struct_size = sizeof problem;
  problem.m = problem.n = problem.k = 1024;
  problem.a.offset = problem.b.offset = problem.c.offset = subject->spec.pitch == PITCH_ODD;
  tw_problem resolved;
  tw_error error;
  if (tw_problem_resolve(&problem, &resolved, &error) == TW_OK) return tw_workload_of(&resolved);
  fprintf(stderr, "%s\n", error.message);
  abort();
}

tw_status trial_select(const trial *subject, tw_ranking *ranking, tw_error *error) {
  tw_pins pins;
  TW_TRY(tw_config_parse(subject->pins, &pins, error));
  const tw_workload workload = trial_workload(subject);
  const tw_request request = {&workload, subject->profile, &pins, .workspace_limit = TW_POOL_BYTES};
  return tw_select(&request, ranking, error);
}

tw_status trial_complete(const trial *subject, tw_kernel *kernel, tw_error *error) {
  tw_ranking ranking;
  TW_TRY(trial_select(subject, &ranking, error));
  const tw_workload workload = trial_workload(subject);
  return tw_kernel_derive(&workload.signature, &ranking.candidates[0].config, subject->profile,
                          kernel, error);
}

typedef struct drawing {
  trial kept;
  tw_kernel kernel;  // of `kept`
  uint64_t random;
} drawing;

static bool keep_if_accepted(drawing *draw, const trial *changed) {
  tw_kernel kernel;
  if (trial_complete(changed, &kernel, NULL) != TW_OK) return false;
  draw->kept = *changed;
  draw->kernel = kernel;
  return true;
}

static uint32_t one_of(drawing *draw, uint32_t count) { return tw_random(&draw->random) % count; }

// Pins the key to one of the words. The word "-" leaves it to the selector.
static void offer(drawing *draw, const char *side, const char *key, const char *words) {
  uint32_t count = 1;
  for (const char *at = words; *at; at++) count += *at == ' ';
  for (uint32_t skipped = one_of(draw, count); skipped > 0; skipped--)
    words = strchr(words, ' ') + 1;
  if (*words == '-') return;
  trial changed = draw->kept;
  trial_pin(&changed, "%s%s%s=%.*s", side, *side ? "." : "", key, (int)strcspn(words, " "), words);
  keep_if_accepted(draw, &changed);
}

static void draw_problem(drawing *draw) {
  static const tw_dtype DTYPES[] = {TW_F32, TW_F32,  TW_F32, TW_F16, TW_F16,
                                    TW_F16, TW_BF16, TW_I8,  TW_F64};
  trial changed = draw->kept;
  changed.spec.problem.dtype = DTYPES[one_of(draw, TW_COUNT(DTYPES))];
  changed.spec.problem.beta = 2 * one_of(draw, 2);
  changed.spec.problem.c.layout = one_of(draw, 3) == 0;
  keep_if_accepted(draw, &changed);
  changed = draw->kept;
  changed.spec.pitch = one_of(draw, 3) ? PITCH_ALIGNED : PITCH_ODD;
  keep_if_accepted(draw, &changed);
}

static void draw_tile(drawing *draw) {
  const bool has_wgmma = draw->kept.profile->features & TW_FEATURE_GROUP_TENSOR_CORES;
  if (has_wgmma) offer(draw, "", "tile", "wgmma wgmma -");
  offer(draw, "", "tile", "register register vecmat mma mma mma");
  offer(draw, "", "tile", "register register vecmat");
  if (draw->kernel.tile.kind == &tw_tile_mma) offer(draw, "", "emulate", "on - - -");
  offer(draw, "", "plane_dim", "1 8 16 32 64");
  offer(draw, "", "plane", "emulated - -");
  offer(draw, "", "swap", "on off off");
  offer(draw, "", "consumers", "2 - -");
  offer(draw, "", "partitions_k", "2 3 4 - - -");
}

static void draw_stages(drawing *draw) {
  for (int side = 0; side < 2; side++) {
    offer(draw, SIDES[side], "pack", "on - - -");
    offer(draw, SIDES[side], "stage_dtype", "f16 f32 - -");
    offer(draw, SIDES[side], "stage_layout", "row-major col-major - -");
    offer(draw, SIDES[side], "swizzle", "32 64 128 - - -");
    offer(draw, SIDES[side], "padding", "1 4 8 - - -");
  }
  offer(draw, "", "stages", "2 3 4 5");
  offer(draw, "", "load_planes", "1 2 3 -");
}

// The fewest tiles that the selector accepts, from `tiles` up.
static void offer_extent(drawing *draw, const char *key, uint32_t tile, uint32_t tiles) {
  for (; tiles <= 8; tiles++) {
    trial changed = draw->kept;
    trial_pin(&changed, "%s=%u", key, tile * tiles);
    if (keep_if_accepted(draw, &changed)) return;
  }
}

static void draw_sizes(drawing *draw) {
  const tw_config *config = &draw->kernel.config;
  if (draw->kernel.tile.kind->complete_tile_depth) offer(draw, "", "tile_k", "2 4 4");
  offer_extent(draw, "stage_k", config->tile_k * config->partitions_k, 2 + one_of(draw, 4) / 3);
  offer_extent(draw, "stage_m", config->tile_m * config->partitions_m, 1 + one_of(draw, 2));
  offer_extent(draw, "stage_n", config->tile_n * config->partitions_n, 1 + one_of(draw, 2));
  for (int side = 0; side < 2; side++) offer(draw, SIDES[side], "vector_size", "1 2 4 - - -");
}

static void draw_schedule(drawing *draw) {
  offer(draw, "", "writer", "direct staged tma -");
  offer(draw, "", "schedule", "row col banded");
  if (tw_schedule_at(draw->kernel.config.schedule)->has_band) offer(draw, "", "band", "2 3");
  offer(draw, "", "persistent", "on off off");
  offer(draw, "", "teams", "2 3 - - - -");
  offer(draw, "", "split_k", "0 0 0 2 3");
}

tw_status trial_draw(trial *subject, uint64_t seed, tw_error *error) {
  drawing draw = {.kept = *subject, .random = seed};
  TW_TRY(trial_complete(subject, &draw.kernel, error));
  draw_problem(&draw);
  draw_tile(&draw);
  draw_stages(&draw);
  draw_sizes(&draw);
  draw_schedule(&draw);
  *subject = draw.kept;
  tw_config_format(&draw.kernel.config, subject->pins);
  return TW_OK;
}

void trial_format(const trial *subject, char text[TRIAL_TEXT_CAPACITY]) {
  const tw_problem *problem = &subject->spec.problem;
  snprintf(text, TRIAL_TEXT_CAPACITY, "dtype=%s layout=%c%c%c pitch=%s beta=%g %s",
           tw_dtype_info_of(problem->dtype)->name, "nt"[problem->a.layout], "nt"[problem->b.layout],
           "nt"[problem->c.layout], subject -> spec.pitch == PITCH_ODD ? "odd" : "aligned",
           problem->beta, subject->pins);
}
