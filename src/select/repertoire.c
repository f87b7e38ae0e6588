#include "select/repertoire.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

#include "base/numbers.h"
#include "select/attention.h"
#include "select/cost.h"

enum { MOST_KERNELS = 12, MOST_ROWS = 4096, SAMPLES = 28, REMEMBERED = 16 };
// So few rows have kernels of their own. Those are chosen apart, which is quicker for a program
// whose n or k changes with each call.
enum { FEW_ROWS = 32, FEW_ROWS_KERNELS = 3 };

// Closer where blocks are few. Their spacing is irregular, so that no size of block fits them all.
static const uint32_t ROWS[SAMPLES] = {1,    3,    8,    16,   32,   48,   64,   96,  128, 168,
                                       208,  256,  320,  384,  456,  512,  640,  768, 904, 1024,
                                       1240, 1472, 1728, 2048, 2424, 2880, 3456, 4096};

// A kernel must save this share of one sample's time to be worth its compile.
static const float LEAST_GAIN = 0.01F;
// One that takes this many times the best so far, even at its peak rate, needs no estimate.
static const float HOPELESS_RATIO = 1.3F;
// What a sample counts as while no chosen kernel serves it better.
static const float WORST_RATIO = 4;
// Being a tenth behind at one sample is then as bad as two tenths spread thinly over many.
static const float STEEPNESS = 10;
// Programs use it far more than any other m.
static const float ONE_ROW_WEIGHT = 3;

// What each candidate would take at some sizes.
typedef struct {
  uint32_t places;
  uint32_t count, candidate_count;
  struct {
    uint32_t m, n, k;
  } sizes[SAMPLES];
  float best[SAMPLES];
  float seconds[TW_MAX_CANDIDATES][SAMPLES];
  uint8_t texts[TW_MAX_CANDIDATES];  // that the candidate has: with the code to split k, or without
} sampling;

// The alignment of a column-major A or output follows m, and kernels differ with it.
static bool rows_set_alignment(const tw_signature *signature, bool *is_aligned) {
  const tw_operand_class *matrices[] = {&signature->operands[TW_LHS], &signature->out};
  bool any = false;
  for (size_t nth = 0; nth < TW_COUNT(matrices); nth++) {
    if (matrices[nth]->layout != TW_COL_MAJOR) continue;
    any = true;
    *is_aligned &= matrices[nth]->alignment == TW_MAX_ALIGNMENT;
  }
  return any;
}

static void add_sample(const tw_workload *workload, sampling *samples) {
  samples->best[samples->count] = INFINITY;
  samples->sizes[samples->count].m = workload->m;
  samples->sizes[samples->count].n = workload->n;
  samples->sizes[samples->count++].k = workload->k;
}

static void take_sizes(const sampling *samples, uint32_t nth, tw_workload *workload) {
  workload->m = samples->sizes[nth].m;
  workload->n = samples->sizes[nth].n;
  workload->k = samples->sizes[nth].k;
}

static void choose_lengths(const tw_attention *attention, tw_workload workload, sampling *samples) {
  samples->places = 1;
  while (tw_attention_sample(attention, samples->count, &workload)) add_sample(&workload, samples);
}

static void choose_rows(tw_workload workload, sampling *samples) {
  bool is_aligned = true;
  const bool has_two_kinds = rows_set_alignment(&workload.signature, &is_aligned);
  // Most of the values of m that programs use are aligned.
  const bool has_few = workload.m <= FEW_ROWS;
  samples->places = has_two_kinds ? MOST_KERNELS / 2 + (is_aligned ? 1 : -1)
                    : has_few     ? FEW_ROWS_KERNELS
                                  : MOST_KERNELS - FEW_ROWS_KERNELS;
  const uint32_t step =
      TW_MAX_ALIGNMENT / tw_dtype_unit_bytes(workload.signature.operands[TW_LHS].dtype);
  for (size_t nth = 0; nth < SAMPLES; nth++) {
    if (has_two_kinds ? is_aligned && ROWS[nth] < step : has_few != (ROWS[nth] <= FEW_ROWS))
      continue;
    workload.m = ROWS[nth] - (!is_aligned && ROWS[nth] > 3);
    add_sample(&workload, samples);
  }
}

static void sample(const tw_request *request, const tw_candidate *candidate, uint32_t place,
                   sampling *samples) {
  tw_workload workload = *request->workload;
  tw_kernel kernel;
  (void)tw_kernel_derive(&workload.signature, &candidate->config, request->profile, &kernel, NULL);
  const bool may_split = !request->pins->given.split_k;
  const uint32_t split_k = may_split ? kernel.own.teams == 1 : kernel.own.split_k;
  samples->texts[place] = may_split && candidate->family.seed->sheds_split ? 2 : 1;
  for (uint32_t nth = 0; nth < samples->count; nth++) {
    take_sizes(samples, nth, &workload);
    kernel.own.split_k = kernel.config.split_k = split_k;
    const bool is_hopeless = tw_least_seconds(&workload, request->profile, &candidate->family,
                                              &kernel) > HOPELESS_RATIO * samples->best[nth];
    const float seconds = is_hopeless
                              ? -1
                              : tw_estimate(&workload, request->profile, request->workspace_limit,
                                            &candidate->family, &kernel, may_split);
    samples->seconds[place][nth] = seconds < 0 ? INFINITY : seconds;
    samples->best[nth] = TW_MIN(samples->best[nth], samples->seconds[place][nth]);
  }
}

// Of taking so many times the best. One slow case is worse than several that are a little behind.
static float harm(float ratio) { return (ratio - 1) * (1 + STEEPNESS * (ratio - 1)); }

// The candidate whose addition saves the most, or the count of them if none is worth it.
static uint32_t best_addition(const sampling *samples, const bool *is_chosen, uint32_t room) {
  float held[SAMPLES];
  for (uint32_t nth = 0; nth < samples->count; nth++) held[nth] = WORST_RATIO * samples->best[nth];
  for (uint32_t candidate = 0; candidate < samples->candidate_count; candidate++) {
    for (uint32_t nth = 0; is_chosen[candidate] && nth < samples->count; nth++)
      held[nth] = TW_MIN(held[nth], samples->seconds[candidate][nth]);
  }
  uint32_t found = samples->candidate_count;
  float most = LEAST_GAIN;
  for (uint32_t candidate = 0; candidate < samples->candidate_count; candidate++) {
    float gain = 0;
    for (uint32_t nth = 0; samples->texts[candidate] <= room && nth < samples->count; nth++) {
      const float seconds = samples->seconds[candidate][nth];
      const float weight = samples->sizes[nth].m == 1 ? ONE_ROW_WEIGHT : 1;
      const float best = samples->best[nth];
      if (seconds < held[nth]) gain += weight * (harm(held[nth] / best) - harm(seconds / best));
    }
    if (gain <= most) continue;
    most = gain;
    found = candidate;
  }
  return found;
}

static uint32_t fill(const sampling *samples, bool *is_chosen, uint32_t room) {
  for (uint32_t next = 0;
       (next = best_addition(samples, is_chosen, room)) < samples->candidate_count;) {
    is_chosen[next] = true;
    room -= samples->texts[next];
  }
  return room;
}

static void choose(const tw_request *request, const tw_ranking *candidates, sampling *samples,
                   bool *is_chosen) {
  for (uint32_t nth = 0; nth < samples->candidate_count; nth++) {
    is_chosen[nth] = false;
    sample(request, &candidates->candidates[nth], nth, samples);
  }
  uint32_t room = fill(samples, is_chosen, samples->places);
  // The first were chosen for being fair at every m, and later ones may have made them needless.
  for (uint32_t nth = 0; nth < samples->candidate_count; nth++) {
    if (!is_chosen[nth]) continue;
    is_chosen[nth] = false;
    room = fill(samples, is_chosen, room + samples->texts[nth]);
  }
}

// Of all that the choice depends on. The candidates follow from the rest, but for their number.
static uint64_t key_of(const tw_request *request, const sampling *samples) {
  tw_workload workload = *request->workload;
  take_sizes(samples, 0, &workload);
  const uint64_t parts[] = {request->workspace_limit,
                            samples->candidate_count,
                            samples->places,
                            XXH3_64bits(&workload, sizeof workload),
                            XXH3_64bits(request->profile, sizeof *request->profile),
                            XXH3_64bits(request->pins, sizeof *request->pins)};
  return XXH3_64bits(parts, sizeof parts);
}

void tw_choose_repertoire(const tw_request *request, const tw_ranking *candidates,
                          bool is_chosen[TW_MAX_CANDIDATES]) {
  // It takes a millisecond or two, and a program's calls tend to differ only in m.
  static _Thread_local struct {
    uint64_t key;
    bool is_chosen[TW_MAX_CANDIDATES];
  } recent[REMEMBERED];
  static _Thread_local uint32_t oldest;

  sampling samples;
  samples.count = 0;
  tw_attention attention;
  const bool is_attention = tw_is_attention(request, &attention);
  if (is_attention)
    choose_lengths(&attention, *request->workload, &samples);
  else
    choose_rows(*request->workload, &samples);
  samples.candidate_count = (uint32_t)candidates->count;
  // A CPU has few families, since its blocks are arguments.
  if ((request->workload->m > MOST_ROWS && !is_attention) || request->widely ||
      request->profile->is_cpu || !samples.count || 2 * candidates->count <= samples.places) {
    memset(is_chosen, true, TW_MAX_CANDIDATES);
    return;
  }
  const uint64_t key = key_of(request, &samples);
  uint32_t nth = 0;
  while (nth < REMEMBERED && recent[nth].key != key) nth++;
  if (nth == REMEMBERED) {
    nth = oldest++ % REMEMBERED;
    recent[nth].key = key;
    choose(request, candidates, &samples, recent[nth].is_chosen);
  }
  memcpy(is_chosen, recent[nth].is_chosen, TW_MAX_CANDIDATES);
}
