#include "select/attention.h"

#include <string.h>

#include "base/numbers.h"

enum { HEAD_STEP = 16, NARROWEST_HEAD = 32, WIDEST_HEAD = 256 };
enum { MOST_DECODED_ROWS = 16, MOST_ROWS_A_KEY = 8, SHORT_LENGTH = 32, WORD_BYTES = 4 };

// Irregular, so that no size of block fits them all.
static const uint32_t LENGTHS[] = {64, 144, 256, 400, 640, 1024, 1488, 2048, 3024, 4096, 6160};

static bool is_head(uint32_t width) {
  return width % HEAD_STEP == 0 && width >= NARROWEST_HEAD && width <= WIDEST_HEAD;
}

// Some heads of queries, but not all, take the same keys and values.
static bool shares_keys(const tw_workload *workload) {
  const bool has_two_axes =
      workload->inner_batches > 1 && workload->inner_batches < workload->batches;
  return has_two_axes && workload->repeats[TW_RHS][0] != workload->repeats[TW_RHS][1];
}

static tw_operand_class *scores_in(const tw_attention *attention, tw_signature *signature) {
  return attention->makes_scores ? &signature->out : &signature->operands[TW_LHS];
}

static bool is_plain_batch(const tw_request *request) {
  static const tw_pins NONE;
  const tw_signature *signature = &request->workload->signature;
  return request->workload->batches > 1 && !request->widely && !request->profile->is_cpu &&
         memcmp(request->pins, &NONE, sizeof NONE) == 0 && !tw_device_picks(signature) &&
         signature->operands[TW_LHS].layout == TW_ROW_MAJOR &&
         signature->out.layout == TW_ROW_MAJOR && !signature->out.form &&
         tw_sum_dtype(signature) == TW_F32 && !tw_is_quantised(&signature->operands[TW_LHS]);
}

bool tw_is_attention(const tw_request *request, tw_attention *attention) {
  const tw_workload *workload = request->workload;
  const bool makes_scores =
      workload->signature.operands[TW_RHS].layout == TW_COL_MAJOR && is_head(workload->k);
  const uint32_t length = makes_scores ? workload->n : workload->k;
  if (!is_plain_batch(request) || !length || !(makes_scores || is_head(workload->n))) return false;
  // A square that shares no keys may be an encoder's, whose length is fixed.
  const uint32_t rows_a_key = workload->m % length ? 0 : workload->m / length;
  const bool prefills = rows_a_key > !shares_keys(workload) && rows_a_key <= MOST_ROWS_A_KEY;
  *attention = (tw_attention){makes_scores, length <= SHORT_LENGTH, prefills ? rows_a_key : 0};
  return prefills || workload->m <= MOST_DECODED_ROWS || shares_keys(workload);
}

void tw_coarsen_alignment(const tw_attention *attention, tw_signature *signature) {
  tw_operand_class *scores = scores_in(attention, signature);
  const uint32_t element = tw_element_bytes(scores->dtype);
  if (scores->alignment == TW_MAX_ALIGNMENT && !attention->is_short) return;
  // Only a prefill's scores are so many that copying them by words pays.
  const bool takes_words = attention->rows_a_key && !attention->is_short;
  scores->alignment = TW_MIN(scores->alignment, TW_MAX(element, takes_words * WORD_BYTES));
}

bool tw_attention_sample(const tw_attention *attention, uint32_t nth, tw_workload *workload) {
  if (nth >= (attention->is_short ? 2 : TW_COUNT(LENGTHS))) return false;
  const tw_operand_class *scores = scores_in(attention, &workload->signature);
  const uint32_t aligned = attention->is_short ? (uint32_t)SHORT_LENGTH >> nth : LENGTHS[nth];
  const uint32_t length =
      aligned - scores->alignment % TW_MAX_ALIGNMENT / tw_element_bytes(scores->dtype);
  *(attention->makes_scores ? &workload->n : &workload->k) = length;
  if (attention->is_short || attention->rows_a_key)
    workload->m = attention->is_short ? length : length * attention->rows_a_key;
  return true;
}
