#include "problem/dtype.h"

#include "platform/strings.h"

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

static int exponent_bits(const tw_number_format *format) {
  return format->bits - format->mantissa_bits - 1;
}

bool tw_dtype_holds(tw_dtype wide, tw_dtype narrow) {
  const tw_number_format *to = &DTYPES[wide]->number;
  const tw_number_format *from = &DTYPES[narrow]->number;
  if (from->lowest < to->lowest || from->highest > to->highest) return false;
  if (!to->mantissa_bits) return !from->mantissa_bits;
  if (!from->mantissa_bits) return from->bits <= to->mantissa_bits + 1;
  return from->mantissa_bits <= to->mantissa_bits && exponent_bits(from) <= exponent_bits(to);
}

bool tw_stage_holds_blocks(tw_dtype stage, tw_dtype blocks) {
  const tw_ggml_format *format = DTYPES[blocks]->ggml;
  return format && format->code_dtype && tw_dtype_holds(stage, format->code_dtype) &&
         exponent_bits(&DTYPES[stage]->number) >= exponent_bits(&DTYPES[TW_F32]->number);
}
