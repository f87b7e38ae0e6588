#include <tilewright/dtype.h>

#include "base/numbers.h"
#include "problem/dtype.h"

static bool is_type(tw_dtype dtype) {
  return dtype != TW_DTYPE_DEFAULT && (unsigned)dtype < TW_DTYPE_COUNT;
}

const char *tw_dtype_name(tw_dtype dtype) {
  return is_type(dtype) ? tw_dtype_info_of(dtype)->name : NULL;
}

tw_dtype tw_dtype_named(const char *name) {
  return name ? tw_dtype_from_name(name) : TW_DTYPE_DEFAULT;
}

size_t tw_dtype_block_length(tw_dtype dtype) {
  return is_type(dtype) ? tw_dtype_info_of(dtype)->block_elements : 0;
}

size_t tw_dtype_size(tw_dtype dtype, size_t count) {
  if (!is_type(dtype)) return 0;
  const tw_dtype_info *info = tw_dtype_info_of(dtype);
  return tw_ceil_div(count, info->block_elements) * info->block_bytes;
}

bool tw_dtype_has_scales(tw_dtype dtype) {
  return is_type(dtype) && tw_dtype_info_of(dtype)->kind == TW_KIND_BLOCK;
}
