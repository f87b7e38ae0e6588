// Appends constants and fragments to a kernel's text.
#ifndef TW_GENERATE_EMIT_H
#define TW_GENERATE_EMIT_H

#include "base/text.h"
#include "slots/kernel.h"

// In a fragment's code, but not its comments, `from` becomes `to`.
typedef struct tw_rename {
  const char *from, *to;
} tw_rename;

// `slot` and `variant` name templates/<slot>/<variant>.cl. `renames` is NULL or ends in {0}.
void tw_emit_fragment(tw_text *text, const char *slot, const char *variant,
                      const tw_rename *renames);

void tw_emit_constants(tw_text *text, const tw_kernel *kernel);

// Emits a macro for each of the kernel's roles, and each codec that they use, once.
void tw_emit_codecs(tw_text *text, const tw_kernel *kernel);
// Whether the operand's blocks go to f16 with no f32 in between.
bool tw_decodes_to_f16(const tw_kernel *kernel, const tw_operand *operand);
const char *tw_storage_type(uint32_t dtype);

#endif
