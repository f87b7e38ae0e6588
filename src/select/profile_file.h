// The profile file: `key = value` lines, each key once.
#ifndef TW_SELECT_PROFILE_FILE_H
#define TW_SELECT_PROFILE_FILE_H

#include "base/lines.h"
#include "base/text.h"
#include "device/profile.h"

void tw_profile_format(const tw_profile *profile, tw_text *text);
tw_status tw_profile_parse(const char *text, size_t length, tw_profile *profile, tw_error *error);
tw_status tw_profile_parse_lines(tw_lines lines, tw_profile *profile, tw_error *error);
tw_status tw_profile_read(const char *path, tw_profile *profile, tw_error *error);

// As their files would spell them.
bool tw_profiles_have_one_name(const tw_profile *left, const tw_profile *right);

#endif
