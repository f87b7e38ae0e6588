#include "fit/constants.h"

#include <math.h>

#include "select/cost_lines.h"

#define NUMBER_TERM(name) GPU_##name,
enum { TW_GPU_TERMS(NUMBER_TERM) GPU_TERM_COUNT };

enum { KEPT_DIGITS = 4 };
// A constant may count only once it is some way from its built-in value.
static const float PROBING_FACTOR = 4;

static void set_cost(tw_fit *fit, size_t cost, double value) {
  for (size_t nth = 0; nth < fit->timings->profile_count; nth++)
    fit->profiles[nth].costs[cost] = (float)value;
}

// `family` is NULL for a term.
static bool changes_an_estimate(tw_fit *fit, const tw_family *family) {
  for (const tw_sample_group *group = fit->groups; group < fit->groups + fit->group_count;
       group++) {
    for (tw_sample *sample = group->samples; sample < group->samples + group->count; sample++) {
      if ((!family || sample->family.seed == family->seed) &&
          tw_estimate_sample(fit, group, sample) != sample->estimates[TW_FIT_BEFORE])
        return true;
    }
  }
  return false;
}

static void consider(tw_fit *fit, const tw_family *family, size_t cost, float built_in,
                     tw_constants *constants) {
  fit->device.costs[cost] = built_in;
  set_cost(fit, cost, built_in * PROBING_FACTOR);
  bool counts = changes_an_estimate(fit, family);
  set_cost(fit, cost, built_in / PROBING_FACTOR);
  counts = counts || changes_an_estimate(fit, family);
  set_cost(fit, cost, 0);
  if (!counts) return;
  constants->places[cost] = constants->count;
  constants->costs[constants->count] = cost;
  constants->starts[constants->count++] = log((double)built_in);
}

void tw_find_constants(tw_fit *fit, tw_constants *constants) {
  const bool is_cpu = fit->device.is_cpu;
  constants->count = 0;
  for (size_t cost = 0; cost < TW_MAX_COSTS; cost++) {
    constants->places[cost] = TW_NO_CONSTANT;
    set_cost(fit, cost, 0);
  }
  for (size_t term = 0; term < TW_TERM_COUNT; term++) {
    if ((term >= GPU_TERM_COUNT) == is_cpu)
      consider(fit, NULL, term, tw_terms[term].built_in, constants);
  }
  constants->term_count = constants->count;
  for (tw_family family = {0}; tw_next_family(&family);) {
    if (((family.seed->needs & TW_ON_CPU) != 0) != is_cpu) continue;
    for (size_t nth = 0; nth < TW_FAMILY_COSTS; nth++)
      consider(fit, &family, family.first_cost + nth, family.seed->costs[nth], constants);
  }
}

static double cost_from(double logarithm) {
  return fmin(fmax(exp(logarithm), TW_LEAST_COST), TW_MOST_COST);
}

void tw_try_constants(tw_fit *fit, const tw_constants *constants, const double *logs) {
  for (size_t nth = 0; nth < constants->count; nth++)
    set_cost(fit, constants->costs[nth], cost_from(logs[nth]));
}

void tw_keep_constants(tw_fit *fit, const tw_constants *constants, const double *logs) {
  for (size_t nth = 0; nth < constants->count; nth++) {
    const double exact = cost_from(logs[nth]);
    const double unit = pow(10, floor(log10(exact)) + 1 - KEPT_DIGITS);
    const double rounded = round(exact / unit) * unit;
    set_cost(fit, constants->costs[nth], rounded);
    fit->device.costs[constants->costs[nth]] = (float)rounded;
  }
}
