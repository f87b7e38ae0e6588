#include "problem/dtype.h"

#include <strings.h>

static const tw_dtype_info NONE = {"none", TW_KIND_FLOAT, .block_elements = 1};

#define ROW(name, NAME) [TW_##NAME] = &tw_dtype_##name,
static const tw_dtype_info *const DTYPES[TW_DTYPE_COUNT] = {[TW_DTYPE_DEFAULT] = &NONE,
                                                            TW_DTYPE_ROWS(ROW)};

const tw_dtype_info *tw_dtype_info_of(tw_dtype dtype) { return DTYPES[dtype]; }

tw_dtype tw_dtype_from_name(const char *name) {
  for (int dtype = TW_DTYPE_DEFAULT + 1; dtype < TW_DTYPE_COUNT; dtype++) {
    if (strcasecmp(name, DTYPES[dtype]->name) == 0) return (tw_dtype)dtype;
  }
  return TW_DTYPE_DEFAULT;
}
