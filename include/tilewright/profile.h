// A device described by data, so that kernels can be chosen and written without it.
// Needs no OpenCL header.
#ifndef TILEWRIGHT_PROFILE_H
#define TILEWRIGHT_PROFILE_H

#include <stddef.h>

#include <tilewright/status.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tw_profile tw_profile;

// The nth built-in name, such as "portable-gpu", "cpu" or "h100"; NULL past the last.
TW_API const char *tw_profile_builtin_name(size_t nth);

// `source` is a built-in name, or else the path of a file that tw_profile_save wrote.
TW_API tw_status tw_profile_open(const char *source, tw_profile **profile, tw_error *error);
TW_API tw_status tw_profile_save(const tw_profile *profile, const char *path, tw_error *error);
TW_API const char *tw_profile_name(const tw_profile *profile);
TW_API void tw_profile_destroy(tw_profile *profile);

#ifdef __cplusplus
}
#endif
#endif
