// A kernel's text while the slots add to it: named constants, and the fragments that they size.
#ifndef TW_SLOTS_OUTLINE_H
#define TW_SLOTS_OUTLINE_H

#include "base/numbers.h"
#include "base/text.h"
#include "platform/compiler.h"
#include "slots/kernel_parts.h"

// A line that starts with this begins a fragment, or a group of constants.
#define TW_HEADING "// ---- "

typedef struct tw_outline {
  const tw_kernel *kernel;
  tw_text constants, fragments;
} tw_outline;

typedef struct tw_constant {
  const char *name;
  uint32_t value;
} tw_constant;

// A slot defines all that its fragments might use. What none does is left out of the kernel.
void tw_begin_constants(tw_outline *outline, const char *slot, const char *variant);
TW_PRINTF(4, 5)
void tw_define(tw_outline *outline, const char *prefix, const char *name, const char *format, ...);
void tw_define_numbers(tw_outline *outline, const char *prefix, const tw_constant *constants,
                       size_t count);

#define TW_DEFINE_NUMBERS(outline, prefix, ...)                         \
  do {                                                                  \
    const tw_constant constants[] = {__VA_ARGS__};                      \
    tw_define_numbers(outline, prefix, constants, TW_COUNT(constants)); \
  } while (0)

// Each adds templates/<fragment>.cl, unless it is there already. NULL adds nothing.
void tw_use(tw_outline *outline, const char *fragment);
// In its code `operand` becomes `name`, and `OPERAND` the same in capitals.
void tw_use_for(tw_outline *outline, const char *fragment, const char *name);
// Adds a type's fragments for lines of `width` elements, and the macro <prefix><role>(name) that
// leads to them. `is_local` says where its blocks lie.
void tw_use_codec(tw_outline *outline, const char *prefix, const char *role, tw_dtype dtype,
                  uint32_t width, bool is_local);

// Whether that codec has `decode_to_f16`.
bool tw_decodes_to_f16(const tw_kernel *kernel, tw_dtype dtype, uint32_t width);

static inline const char *tw_side_name(tw_side side) { return side == TW_LHS ? "lhs" : "rhs"; }
static inline const char *tw_side_prefix(tw_side side) { return side == TW_LHS ? "LHS_" : "RHS_"; }

#endif
