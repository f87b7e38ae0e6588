#include "runtime/fitted_costs.h"

#include <stdio.h>
#include <string.h>

#include "base/paths.h"
#include "select/cost_lines.h"
#include "select/profile_file.h"

static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

tw_status tw_own_profile_locate(const tw_profile *device, char path[TW_PATH_BYTES],
                                tw_error *error) {
  char name[TW_PROFILE_NAME_CAPACITY] = "";
  for (size_t at = 0; device->name[at]; at++) {
    name[at] = '-';
    if (strchr(PLAIN, device->name[at])) name[at] = device->name[at];
  }
  char leaf[TW_PROFILE_NAME_CAPACITY + sizeof "tilewright/.profile"];
  (void)snprintf(leaf, sizeof leaf, "tilewright/%s.profile", name);
  return tw_path_of_user(&(tw_location){"TILEWRIGHT_PROFILE", &tw_config_folder, leaf}, path,
                         error);
}

void tw_take_fitted_costs(const tw_context_options *options, const tw_logger *logger,
                          tw_profile *device) {
  const char *path = options->profile_file;
  if (!path) path = tw_environment("TILEWRIGHT_PROFILE");
  char own[TW_PATH_BYTES];
  if (!path && !options->no_tuning_file && tw_own_profile_locate(device, own, NULL) == TW_OK &&
      tw_find_file(own) == 0)
    path = own;
  if (!path || !*path) return;
  tw_profile fitted;
  tw_error reason;
  if (tw_profile_read(path, &fitted, &reason) != TW_OK) {
    tw_log(logger, TW_LOG_WARNING, "the fitted profile is not used: %s", reason.message);
  } else if (!tw_profiles_have_one_name(&fitted, device)) {
    tw_log(logger, TW_LOG_WARNING, "%s is not used: it is for %s, and this is %s", path,
           fitted.name, device->name);
  } else if (!tw_profile_has_costs(&fitted)) {
    tw_log(logger, TW_LOG_WARNING, "%s has no costs; `tilewright fit` makes them", path);
  } else {
    memcpy(device->costs, fitted.costs, sizeof device->costs);
    tw_log(logger, TW_LOG_INFO, "the cost model's constants are those of %s", path);
  }
}
