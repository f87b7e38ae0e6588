#include "platform/system.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#ifdef __linux__
#include <sys/auxv.h>
#define issetugid() getauxval(AT_SECURE)
#endif

#if defined(__linux__) && !defined(__ANDROID__)
#define getprogname() program_invocation_short_name
#endif

const tw_user_folder tw_cache_folder = {"XDG_CACHE_HOME", "HOME", "/.cache"};
const tw_user_folder tw_config_folder = {"XDG_CONFIG_HOME", "HOME", "/.config"};

const char *tw_environment(const char *name) {
  const char *value = issetugid() ? NULL : getenv(name);
  return value && *value ? value : NULL;
}

void tw_environment_set(const char *name, const char *value) {
  (void)(value ? setenv(name, value, 1) : unsetenv(name));
}

tw_short_name tw_program_name(void) {
  tw_short_name name;
  (void)snprintf(name.text, sizeof name.text, "%s", getprogname());
  return name;
}

tw_system_names tw_names_of_system(void) {
  struct utsname told = {.sysname = ""};
  (void)uname(&told);
  tw_system_names names;
  (void)snprintf(names.system, sizeof names.system, "%.71s", told.sysname);
  (void)snprintf(names.release, sizeof names.release, "%.71s", told.release);
  (void)snprintf(names.processor, sizeof names.processor, "%.71s", told.machine);
  return names;
}

size_t tw_core_count(void) { return (size_t)sysconf(_SC_NPROCESSORS_ONLN); }

void *tw_aligned_create(size_t alignment, size_t bytes) {
  void *aligned = NULL;
  return posix_memalign(&aligned, alignment, bytes) == 0 ? aligned : NULL;
}

void tw_aligned_destroy(void *aligned) { free(aligned); }

void tw_prefer_huge_pages(void *bytes, size_t size) {
#ifdef MADV_HUGEPAGE
  enum { HUGE_PAGE_BYTES = 2 << 20 };
  const size_t lead = -(uintptr_t)bytes % HUGE_PAGE_BYTES;
  if (size > lead + HUGE_PAGE_BYTES)
    (void)madvise((char *)bytes + lead, size - lead, MADV_HUGEPAGE);
#else
  (void)bytes, (void)size;
#endif
}

void tw_keep_freed_memory(void) {
#ifdef __GLIBC__
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
#endif
}
