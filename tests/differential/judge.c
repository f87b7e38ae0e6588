#include "judge.h"

#include <stdlib.h>

#include "base/error.h"
#include "finish.h"
#include "reference.h"
#include "sums.h"

// The reference's budget for a case, in products. An element's epilogue costs as much as several.
enum { CPU_BUDGET = 1500000, GPU_BUDGET = 30000000, EPILOGUE_COST = 30 };

typedef struct judgement {
  const subject *kernel;
  const host_case *host;
  const uint8_t *output;
  bound limits;
  size_t k;      // 0 where alpha is
  size_t every;  // one element in about so many is compared
  dice roll;
  uint64_t compared, tight, wrong;
  tw_text first_wrong;
} judgement;

static bool is_tight(const outcomes *allowed) {
  const bool has_special =
      allowed->has[PLUS_INFINITY] || allowed->has[MINUS_INFINITY] || allowed->has[NOT_A_NUMBER];
  if (!allowed->has_range) return true;
  return !has_special && (allowed->low == allowed->high ||
                          allowed->high - allowed->low <= fabsl(allowed->high) / 8);
}

static void describe_wrong(result_place at, double got, const outcomes *allowed, tw_text *text) {
  tw_text_printf(text, "(%zu, %zu) of matrix %zu is %.17g; allowed:", at.row, at.col, at.batch,
                 got);
  if (allowed->has_range) tw_text_printf(text, " %.17Lg to %.17Lg", allowed->low, allowed->high);
  for (int nth = 0; nth < SPECIALS; nth++) {
    if (allowed->has[nth]) tw_text_printf(text, " %g", allowed->specials[nth]);
  }
}

static void judge_element(judgement *trial, const factor *rows, const factor *cols,
                          result_place at) {
  const size_t k = trial->k;
  outcomes sum;
  if (!allow_products(&trial->limits, rows + at.row * k, cols + at.col * k, k, &sum)) return;
  const host_case *host = trial->host;
  const outcomes allowed = finish_sum(trial->kernel, host, &trial->limits, &sum, at);
  const double got = host_case_get(host, host->output, trial->output, at.batch, at.row, at.col);
  trial->compared++;
  trial->tight += is_tight(&allowed);
  if (!allows(&allowed, got) && trial->wrong++ == 0)
    describe_wrong(at, got, &allowed, &trial->first_wrong);
}

static void judge_matrix(judgement *trial, size_t batch) {
  const tw_problem *problem = &trial->host->spec.problem;
  factor *rows = decode_operand(trial->host, &trial->limits, TW_ROLE_A, batch);
  factor *cols = decode_operand(trial->host, &trial->limits, TW_ROLE_B, batch);
  // Backwards, so that a sample has the last corner, where two edges meet.
  for (size_t left = problem->m * problem->n; left > 0;) {
    judge_element(trial, rows, cols,
                  (result_place){batch, (left - 1) / problem->n, (left - 1) % problem->n});
    const size_t step = 1 + below(&trial->roll, 2 * trial->every - 1);
    left -= TW_MIN(left, step);
  }
  free(rows);
  free(cols);
}

tw_status judge_output(const subject *kernel, const host_case *host, const uint8_t *output,
                       tally *counts, tw_error *error) {
  const tw_problem *problem = &host->spec.problem;
  const size_t batches = host->batch[0] * host->batch[1];
  const uint64_t cost = (uint64_t)batches * problem->m * problem->n * (problem->k + EPILOGUE_COST);
  judgement trial = {kernel,
                     host,
                     output,
                     bound_of(kernel, host),
                     .k = problem->alpha != 0 ? problem->k : 0,
                     .every = 1 + cost / (kernel->on_gpu ? GPU_BUDGET : CPU_BUDGET),
                     .roll = host->spec.seed};
  for (size_t batch = 0; batch < batches; batch++) judge_matrix(&trial, batch);
  counts->elements += trial.compared;
  counts->tight_elements += trial.tight;
  counts->wrong_elements += trial.wrong;
  if (trial.wrong == 0) return reference_verify_guards(host, output, error);
  tw_describe(error, TW_WRONG_RESULT, "%s (%zu of %zu are wrong)", trial.first_wrong.data,
              (size_t)trial.wrong, (size_t)trial.compared);
  free(trial.first_wrong.data);
  return TW_WRONG_RESULT;
}
