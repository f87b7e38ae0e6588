// The machine, and the environment of this process.
#ifndef TW_PLATFORM_SYSTEM_H
#define TW_PLATFORM_SYSTEM_H

#include <stddef.h>

// NULL if it is empty or unset, or if the program is set-user-ID. It lasts until the thread's next
// call.
const char *tw_environment(const char *name);

// NULL unsets it.
void tw_environment_set(const char *name, const char *value);

static inline void tw_environment_suggest(const char *name, const char *value) {
  if (!tw_environment(name)) tw_environment_set(name, value);
}

// $`xdg_variable`, else $`home_variable` followed by `below_home`.
typedef struct tw_user_folder {
  const char *xdg_variable, *home_variable, *below_home;
} tw_user_folder;

extern const tw_user_folder tw_cache_folder, tw_config_folder;

typedef struct tw_short_name {
  char text[256];
} tw_short_name;

tw_short_name tw_program_name(void);

typedef struct tw_system_names {
  char system[72], release[72], processor[72];
} tw_system_names;

tw_system_names tw_names_of_system(void);
size_t tw_core_count(void);

// `alignment` is a power of two. NULL if memory lacks.
void *tw_aligned_create(size_t alignment, size_t bytes);
void tw_aligned_destroy(void *aligned);

// A hint for memory that is yet to be filled, whose page faults would take most of the time.
void tw_prefer_huge_pages(void *bytes, size_t size);
// A hint to the allocator: it is not to give memory back to the system.
void tw_keep_freed_memory(void);

#endif
