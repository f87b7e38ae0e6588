// A device described by data, so that kernels can be chosen and written without it.
// Needs no OpenCL header.
#ifndef TILEWRIGHT_PROFILE_H
#define TILEWRIGHT_PROFILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

// Writes the text of that file, as snprintf would, and returns its length; 0 without the memory.
TW_API size_t tw_profile_text(const tw_profile *profile, char *text, size_t capacity);

typedef struct tw_profile_info {
  size_t struct_size;  // sizeof(tw_profile_info), set by the caller
  bool is_cpu;
  uint32_t compute_units;
  uint32_t plane_dim;    // units that run in step
  uint32_t max_units;    // in a work-group
  uint64_t local_bytes;  // for a work-group
  uint64_t cache_bytes;  // the last level
} tw_profile_info;

TW_API tw_status tw_profile_get_info(const tw_profile *profile, tw_profile_info *info,
                                     tw_error *error);

// The nth feature that a device may have, such as "f64" or "wgmma"; NULL past the last.
TW_API const char *tw_feature_at(size_t nth);
// Whether it is a vendor's path, which a context tries on a known answer before it uses it.
TW_API bool tw_feature_is_vendor_path(const char *feature);
TW_API bool tw_profile_has_feature(const tw_profile *profile, const char *feature);
// Takes every vendor path away, as `portable_only` does for a context.
TW_API void tw_profile_make_portable(tw_profile *profile);

#ifdef __cplusplus
}
#endif
#endif
