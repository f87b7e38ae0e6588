#include "platform/system.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

#include "platform/windows/api.h"

const tw_user_folder tw_cache_folder = {"XDG_CACHE_HOME", "LOCALAPPDATA", ""};
const tw_user_folder tw_config_folder = {"XDG_CONFIG_HOME", "APPDATA", ""};

const char *tw_environment(const char *name) {
  static _Thread_local char value[3 * TW_PATH_BYTES];
  tw_wide_text wide_name, wide;
  if (tw_widen(name, wide_name) != 0) return NULL;
  const DWORD length = GetEnvironmentVariableW(wide_name, wide, TW_PATH_BYTES);
  return length && length < TW_PATH_BYTES && tw_narrow(wide, value, sizeof value) == 0 ? value
                                                                                       : NULL;
}

// This changes the C library's copy too, which is what a driver's getenv reads.
void tw_environment_set(const char *name, const char *value) {
  tw_wide_text wide_name, wide;
  if (tw_widen(name, wide_name) == 0 && tw_widen(value ? value : "", wide) == 0)
    (void)_wputenv_s(wide_name, wide);
}

tw_short_name tw_program_name(void) {
  tw_wide_text path = L"";
  GetModuleFileNameW(NULL, path, TW_PATH_BYTES);
  const wchar_t *separator = wcsrchr(path, L'\\');
  tw_short_name name;
  return tw_narrow(separator ? separator + 1 : path, name.text, sizeof name.text) == 0
             ? name
             : (tw_short_name){""};
}

// Windows tells its release only to a program whose manifest names that release.
tw_system_names tw_names_of_system(void) {
  tw_system_names names = {"Windows", "NT"};
  const char *processor = tw_environment("PROCESSOR_ARCHITECTURE");
  (void)snprintf(names.processor, sizeof names.processor, "%.71s", processor ? processor : "");
  return names;
}

size_t tw_core_count(void) { return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS); }

void *tw_aligned_create(size_t alignment, size_t bytes) {
  return _aligned_malloc(bytes, alignment);
}

void tw_aligned_destroy(void *aligned) { _aligned_free(aligned); }

void tw_prefer_huge_pages(void *bytes, size_t size) { (void)bytes, (void)size; }

void tw_keep_freed_memory(void) {}
