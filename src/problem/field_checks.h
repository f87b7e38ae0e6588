// Checks that fields of many kinds need. Each fails with TW_INVALID_ARGUMENT, and names the field.
#ifndef TW_PROBLEM_FIELD_CHECKS_H
#define TW_PROBLEM_FIELD_CHECKS_H

#include "base/error.h"
#include "problem/dtype.h"
#include "problem/region.h"

#define REFUSE(...) TW_FAIL(error, TW_INVALID_ARGUMENT, __VA_ARGS__)

static inline const char *tw_name_of(tw_dtype dtype) { return tw_dtype_info_of(dtype)->name; }

tw_status tw_check_enum(const char *owner, const char *field, unsigned value, unsigned last,
                        tw_error *error);
tw_status tw_check_extent(const char *name, size_t extent, tw_error *error);
tw_status tw_check_dtype(tw_role role, tw_dtype dtype, tw_dtype_use use, tw_error *error);
// That a slice fits in `ld`.
tw_status tw_check_ld(tw_role role, const tw_region *region, tw_layout layout, tw_error *error);
// That no offset or stride is negative, or leads past all memory.
tw_status tw_check_end(tw_role role, const tw_region *region, tw_error *error);

#endif
