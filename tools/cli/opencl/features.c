#include "opencl/features.h"

#include <inttypes.h>

#include "common/messages.h"

void print_profile(const tw_profile *profile, const char *indent) {
  tw_profile_info info = {.struct_size = sizeof info};
  tw_profile_get_info(profile, &info, NULL);
  printf("%s%s, %u compute units, planes of %u, %" PRIu64 " KiB of local memory\n", indent,
         info.is_cpu ? "CPU" : "GPU", info.compute_units, info.plane_dim, info.local_bytes / 1024);
  printf("%sFeatures:", indent);
  size_t present = 0;
  const char *feature = NULL;
  for (size_t nth = 0; (feature = tw_feature_at(nth)); nth++) {
    if (!tw_profile_has_feature(profile, feature)) continue;
    present++;
    printf(" %s", feature);
  }
  printf("%s%s\n", present ? "" : " none",
         tw_profile_has_feature(profile, "f64") ? "" : " (no f64)");
}

void print_verdicts(const session *on) {
  puts("\nVendor features:");
  size_t present = 0;
  const char *feature = NULL;
  for (size_t nth = 0; (feature = tw_feature_at(nth)); nth++) {
    if (!tw_feature_is_vendor_path(feature) || !tw_profile_has_feature(on->profile, feature)) {
      continue;
    }
    present++;
    printf("%s: ", feature);
    fflush(stdout);
    tw_error verdict;
    const tw_status status = tw_context_check_feature(on->context, feature, &verdict);
    if (status == TW_WRONG_RESULT) {
      PRINT_LINE("failed its trial, so it is not used: %s", verdict.message);
    } else {
      puts(status == TW_OK ? "passed" : "turned off");
    }
  }
  if (!present) puts("none");
}
