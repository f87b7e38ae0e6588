// A device's features, and their verdicts, by name.

#include <tilewright/tilewright.h>

#include "base/error.h"
#include "device/facts.h"
#include "platform/strings.h"
#include "runtime/context.h"

// 0 if there is none of that name.
static uint32_t feature_named(const char *name) {
  for (size_t nth = 0; name && nth < TW_FEATURE_COUNT; nth++) {
    if (strcasecmp(name, tw_feature_at(nth)) == 0) return 1U << nth;
  }
  return 0;
}

const char *tw_feature_at(size_t nth) {
  return nth < TW_FEATURE_COUNT ? tw_feature_name(1U << nth) : NULL;
}

bool tw_feature_is_vendor_path(const char *feature) {
  return feature_named(feature) & TW_VENDOR_FEATURES;
}

bool tw_profile_has_feature(const tw_profile *profile, const char *feature) {
  return profile->features & feature_named(feature);
}

void tw_profile_make_portable(tw_profile *profile) {
  tw_profile_drop_features(profile, TW_VENDOR_FEATURES);
}

tw_status tw_context_check_feature(tw_context *context, const char *feature, tw_error *error) {
  if (!context || !feature) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "%s is NULL", context ? "feature" : "context");
  }
  const uint32_t bit = feature_named(feature);
  if (!bit) return TW_FAIL(error, TW_INVALID_ARGUMENT, "unknown feature \"%.80s\"", feature);
  if (tw_guard_verify(&context->guard, bit)) return TW_OK;
  const tw_verdict verdict = tw_guard_verdict(&context->guard, bit);
  if (verdict.kind == TW_VERDICT_FAILED) {
    return TW_FAIL(error, TW_WRONG_RESULT, "%s", verdict.reason);
  }
  return TW_FAIL(error, TW_UNSUPPORTED, "the device lacks %s, or it is turned off", feature);
}
