#include "outcomes.h"

void allow_sum(outcomes *allowed, const terms *sum, double largest) {
  const bool plus = sum->has[PLUS_INFINITY] || sum->positive > largest;
  const bool minus = sum->has[MINUS_INFINITY] || sum->negative > largest;
  allowed->has[NOT_A_NUMBER] |= sum->has[NOT_A_NUMBER] || (plus && minus);
  if (sum->has[NOT_A_NUMBER]) return;
  allowed->has[PLUS_INFINITY] |= plus && !sum->has[MINUS_INFINITY];
  allowed->has[MINUS_INFINITY] |= minus && !sum->has[PLUS_INFINITY];
  if (sum->has[PLUS_INFINITY] || sum->has[MINUS_INFINITY]) return;
  allowed->has_range = true;
  allowed->low = sum->low;
  allowed->high = sum->high;
}

bool allows(const outcomes *allowed, double value) {
  for (int nth = 0; nth < SPECIALS; nth++) {
    const double special = allowed->specials[nth];
    if (allowed->has[nth] && (value == special || (isnan(value) && isnan(special)))) return true;
  }
  return allowed->has_range && value >= allowed->low && value <= allowed->high;
}
