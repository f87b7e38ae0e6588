// The disk cache of compiled kernels: what it holds, emptying it, and filling it ahead of time.
#ifndef TILEWRIGHT_CACHE_H
#define TILEWRIGHT_CACHE_H

#include <tilewright/tilewright.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { TW_PATH_CAPACITY = 4096 };
enum { TW_MAX_RANGE_SHAPES = 1 << 20 };

typedef struct tw_disk_cache_contents {
  size_t struct_size;  // sizeof(tw_disk_cache_contents), set by the caller
  uint64_t entries;
  uint64_t bytes;
  char directory[TW_PATH_CAPACITY];
} tw_disk_cache_contents;

// In these three, a `directory` of NULL is the one that a context uses by default. They see only
// the cache's own files, and a missing directory is an empty one.
TW_API tw_status tw_disk_cache_list(const char *directory, tw_disk_cache_contents *contents,
                                    tw_error *error);
TW_API tw_status tw_disk_cache_clear(const char *directory, tw_disk_cache_contents *removed,
                                     tw_error *error);
// Fails with the reason if a context would not use it, as when other users can write to it.
TW_API tw_status tw_disk_cache_check(const char *directory, tw_error *error);

// Compiles the problem's kernel, as a plan does, or copies it from the shipped cache.
// TW_OK means that the context's own cache directory now holds it. A context that compiles in the
// background adds the problem's general kernel.
TW_API tw_status tw_disk_cache_warm(tw_context *context, const tw_problem *problem,
                                    tw_error *error);

// The same for every shape from `least`, which is m, n and k, up to the problem's own. Each
// distinct kernel is compiled once. Where a matrix has an ld of 0, its batch strides shrink with
// its rows. Shapes that cannot exist, such as a k that ends inside a block, are left out.
TW_API tw_status tw_disk_cache_warm_range(tw_context *context, const tw_problem *problem,
                                          const size_t least[3], tw_error *error);

#ifdef __cplusplus
}
#endif
#endif
