// The profile file: `key = value` lines, each key once.
#ifndef TW_DEVICE_PROFILE_FILE_H
#define TW_DEVICE_PROFILE_FILE_H

#include "base/text.h"
#include "device/profile.h"

void tw_profile_format(const tw_profile *profile, tw_text *text);
tw_status tw_profile_parse(const char *text, size_t length, tw_profile *profile, tw_error *error);

#endif
