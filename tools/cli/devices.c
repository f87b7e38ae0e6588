#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "commands.h"
#include "device.h"

static void print_device(size_t index, cl_device_id device, bool is_default, bool verbose) {
  const device_names names = names_of_device(device);
  printf("%zu: %s%s\n   %s, driver %s\n", index, names.device, is_default ? " (default)" : "",
         names.platform, names.driver);
  tw_profile *profile = NULL;
  tw_error error;
  if (tw_profile_probe(device, &profile, &error) != TW_OK) {
    printf("   unusable: %s\n", error.message);
    return;
  }
  describe_profile(profile, "   ");
  if (verbose) {
    tw_text text = {0};
    tw_profile_format(profile, &text);
    if (!text.failed) printf("\n%s\n", text.data);
    free(text.data);
  }
  tw_profile_destroy(profile);
}

static tw_status save_profile(cl_device_id device, const char *path, tw_error *error) {
  tw_profile *profile = NULL;
  TW_TRY(tw_profile_probe(device, &profile, error));
  const tw_status status = tw_profile_save(profile, path, error);
  tw_profile_destroy(profile);
  return status;
}

tw_status devices_main(const options *given, tw_error *error) {
  cl_device_id chosen = NULL;
  TW_TRY(find_device(given->device, &chosen, error));
  if (given->save) return save_profile(chosen, given->save, error);
  device_list list;
  TW_TRY(list_devices(&list, error));
  for (size_t index = 0; index < list.count; index++) {
    const bool is_chosen = list.ids[index] == chosen;
    if (is_chosen || !given->device) {
      print_device(index, list.ids[index], is_chosen && !given->device, given->verbose);
    }
  }
  printf("\nBuilt-in profiles for --target:");
  for (size_t nth = 0; tw_profile_builtin_name(nth); nth++) {
    printf(" %s", tw_profile_builtin_name(nth));
  }
  puts("");
  return TW_OK;
}
