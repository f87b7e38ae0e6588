// Vendor features lean on undocumented driver behaviour, so each is used only after it has given a
// known answer on this device and driver.
#ifndef TW_RUNTIME_GUARD_H
#define TW_RUNTIME_GUARD_H

#include "platform/threads.h"
#include "runtime/driver.h"

typedef enum tw_verdict_kind {
  TW_VERDICT_ABSENT,  // the device lacks the feature, or `portable_only` turned it off
  TW_VERDICT_UNTRIED,
  TW_VERDICT_PASSED,
  TW_VERDICT_FAILED,
} tw_verdict_kind;

typedef struct tw_verdict {
  tw_verdict_kind kind;
  bool remembered;   // from the disk cache, not from a run in this context
  char reason[256];  // of a failure
} tw_verdict;

typedef struct tw_guard {
  const tw_driver *driver;
  tw_mutex trial_lock;  // held through known-answer runs; taken before `lock`
  tw_mutex lock;        // held for moments only
  tw_verdict verdicts[TW_FEATURE_COUNT];
} tw_guard;

void tw_guard_init(tw_guard *guard, const tw_driver *driver);
void tw_guard_release(tw_guard *guard);

// Tries each vendor feature among `features` that is still untried, and says which of `features`
// may be used.
uint32_t tw_guard_verify(tw_guard *guard, uint32_t features);

// Runs no trial. `feature` is one bit of TW_VENDOR_FEATURES.
tw_verdict tw_guard_verdict(tw_guard *guard, tw_feature feature);

// The probed profile, less the features that have failed so far. After
// tw_guard_verify(guard, TW_VENDOR_FEATURES) all that remain have passed.
tw_profile tw_guard_profile(tw_guard *guard);

#endif
