#include <stdio.h>
#include <stdlib.h>

#include <tilewright/profile.h>

#include "base/error.h"
#include "base/sized_struct.h"
#include "select/profile_file.h"

size_t tw_profile_text(const tw_profile *profile, char *text, size_t capacity) {
  tw_text whole = {0};
  tw_profile_format(profile, &whole);
  const int length = snprintf(text, capacity, "%s", whole.failed ? "" : whole.data);
  free(whole.data);
  return (size_t)length;
}

tw_status tw_profile_get_info(const tw_profile *profile, tw_profile_info *info, tw_error *error) {
  if (!profile || !info) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "%s is NULL", profile ? "info" : "profile");
  }
  TW_TRY(tw_sized_struct_check_room("tw_profile_info", info, sizeof *info, error));
  *info = (tw_profile_info){.struct_size = info->struct_size,
                            .is_cpu = profile->is_cpu,
                            .compute_units = profile->compute_units,
                            .plane_dim = profile->plane_dim,
                            .max_units = profile->max_units,
                            .local_bytes = profile->local_bytes,
                            .cache_bytes = (uint64_t)profile->cache_kib << 10};
  return TW_OK;
}
