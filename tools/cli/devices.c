#include "commands.h"
#include "common/fail.h"
#include "common/messages.h"
#include "common/output.h"
#include "opencl/features.h"

static void print_device(size_t index, cl_device_id device, bool is_default, bool verbose) {
  const device_names names = names_of_device(device);
  PRINT_LINE("%zu: %s%s", index, names.device, is_default ? " (default)" : "");
  PRINT_LINE("   %s, driver %s", names.platform, names.driver);
  tw_profile *profile = NULL;
  tw_error error;
  if (tw_profile_probe(device, &profile, &error) != TW_OK) {
    PRINT_LINE("   unusable: %s", error.message);
    return;
  }
  print_profile(profile, "   ");
  if (verbose) {
    putchar('\n');
    if (output_profile("-", profile, &error) != TW_OK) print_note("%s", error.message);
    putchar('\n');
  }
  tw_profile_destroy(profile);
}

static tw_status save_profile(cl_device_id device, const char *path, tw_error *error) {
  tw_profile *profile = NULL;
  TRY(tw_profile_probe(device, &profile, error));
  const tw_status status = output_profile(path, profile, error);
  tw_profile_destroy(profile);
  return status;
}

tw_status devices_main(const options *given, tw_error *error) {
  cl_device_id chosen = NULL;
  TRY(find_device(given->device, &chosen, error));
  if (given->save) return save_profile(chosen, given->save, error);
  device_list list;
  TRY(list_devices(&list, error));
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
