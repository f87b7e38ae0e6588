// The public structs that start with `struct_size`, and so can grow from one release to the next.
#ifndef TW_BASE_SIZED_STRUCT_H
#define TW_BASE_SIZED_STRUCT_H

#include <stddef.h>

#include <tilewright/status.h>

// Copies a struct that the caller filled, and zeroes the fields that an older header lacks.
// `first_size` is the struct's size in the release that brought it. A field from a newer header is
// refused unless it is 0. NULL stands for all zeros.
tw_status tw_sized_struct_read(const char *name, const void *given, size_t first_size, void *copy,
                               size_t size, tw_error *error);

// For a struct that the library fills: whether it holds `size` bytes.
tw_status tw_sized_struct_check_room(const char *name, const void *given, size_t size,
                                     tw_error *error);

#endif
