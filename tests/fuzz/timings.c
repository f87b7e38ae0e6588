// Whatever timings are accepted can be scored, and every estimate of them is a time.
#include <math.h>

#include "fit/score.h"
#include "fit/timings_file.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  tw_error error = {0};
  tw_timings *timings = NULL;
  tw_fit *fit = NULL;
  if (accepted(tw_timings_create(read_suite_line, &timings, &error), &error) &&
      accepted(tw_timings_add(timings, (const char *)data, size, &error), &error) &&
      accepted(tw_fit_create(timings, &fit, &error), &error)) {
    score scored;
    const tw_status status = score_fit(fit, (selection){TW_FIT_BEFORE}, &scored, &error);
    assert(status == TW_OK && isfinite(scored.error.tenth));
    assert(!scored.choices || scored.mean_regret >= 1);
  }
  tw_fit_destroy(fit);
  tw_timings_destroy(timings);
  return 0;
}
