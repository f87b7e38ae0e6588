#include "platform/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

#include "platform/windows/api.h"

const tw_user_folder TW_CACHE_FOLDER = {"XDG_CACHE_HOME", "LOCALAPPDATA", ""};
const tw_user_folder TW_CONFIG_FOLDER = {"XDG_CONFIG_HOME", "APPDATA", ""};

const char *tw_environment(const char *name) {
  static _Thread_local char value[3 * TW_PATH_CAPACITY];
  tw_wide_text wide_name, wide;
  if (tw_widen(name, wide_name) != 0) return NULL;
  const DWORD length = GetEnvironmentVariableW(wide_name, wide, TW_PATH_CAPACITY);
  return length && length < TW_PATH_CAPACITY && tw_narrow(wide, value, sizeof value) == 0 ? value : NULL;
}

void tw_environment_suggest(const char *name, const char *value) {
  if (!tw_environment(name)) (void)_putenv_s(name, value);
}

tw_short_name tw_program_name(void) {
  tw_wide_text path = L"";
  GetModuleFileNameW(NULL, path, TW_PATH_CAPACITY);
  const wchar_t *separator = wcsrchr(path, L'\\');
  tw_short_name name;
  return tw_narrow(separator ? separator + 1 : path, name.text, sizeof name.text) == 0 ? name : (tw_short_name){""};
}

// Windows tells its release only to a program whose manifest names that release.
tw_short_name tw_system_name(void) {
  const char *processor = tw_environment("PROCESSOR_ARCHITECTURE");
  tw_short_name name;
  (void)snprintf(name.text, sizeof name.text, "Windows %.64s", processor ? processor : "");
  return name;
}

size_t tw_core_count(void) { return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS); }

void tw_prefer_huge_pages(void *bytes, size_t size) { (void)bytes, (void)size; }

void tw_keep_freed_memory(void) {}
