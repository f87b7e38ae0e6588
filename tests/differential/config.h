// How a kernel's config comes about: by default, by pinned keys, or from a tuning entry.
#ifndef TW_TESTS_DIFFERENTIAL_CONFIG_H
#define TW_TESTS_DIFFERENTIAL_CONFIG_H

#include <tilewright/profile.h>

#include "subject.h"

// Offers keys one at a time, and keeps those that the library accepts for the first case. Returns
// how many it refused.
size_t draw_config(subject *kernel, const host_case *first, const tw_profile *profile);

// A tuning file with the subject's entry.
void format_tuning_file(const subject *kernel, const host_case *first, const tw_profile *profile,
                        tw_text *file);

// Whether a complete config has the item, such as "tile=mma".
bool config_has(const char *config, const char *item);

#endif
