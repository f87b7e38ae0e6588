#include <stdio.h>
#include <stdlib.h>

#include <tilewright/profile.h>

#include "api/sized.h"
#include "device/profile.h"

size_t tw_profile_text(const tw_profile *profile, char *text, size_t capacity) {
  tw_text whole = {0};
  tw_profile_format(profile, &whole);
  const int length = snprintf(text, capacity, "%s", whole.failed ? "" : whole.data);
  free(whole.data);
  return (size_t)length;
}

tw_status tw_profile_get_info(const tw_profile *profile, tw_profile_info *info, tw_error *error) {
  if (!profile) return TW_FAIL(error, TW_INVALID_ARGUMENT, "profile is NULL");
  TW_TRY(tw_check_room("tw_profile_info", info, sizeof *info, error));
  *info = (tw_profile_info){.struct_size = info->struct_size,
                            .is_cpu = profile->is_cpu,
                            .compute_units = profile->compute_units,
                            .plane_dim = profile->plane_dim,
                            .max_units = profile->max_units,
                            .local_bytes = profile->local_bytes,
                            .cache_bytes = (uint64_t)profile->cache_kib << 10};
  return TW_OK;
}
