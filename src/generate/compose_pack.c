#include "generate/compose_pack.h"

#include "slots/geometry.h"
#include "slots/pack.h"

static void compose_square(tw_outline *outline, const tw_operand *operand) {
  const char *prefix = tw_side_prefix(operand->side);
  const tw_operand_class *class = &outline->kernel->own_signature.operands[operand->side];
  const tw_dtype source = class->dtype;
  const bool is_wide = tw_element_bytes(operand->global.dtype) > 4;
  TW_DEFINE_NUMBERS(outline, prefix, {"PACK_SIDE", tw_pack_side(operand)},
                    {"PACK_CONVERTS", source != operand->global.dtype},
                    {"SOURCE_IS_COMPLEX", class->form != TW_NOT_COMPLEX},
                    {"SOURCE_IS_EXPANDED", class->form == TW_EXPANDED});
  tw_define(outline, prefix, "PACK_WORD", "%s", is_wide ? "ulong" : "uint");
  tw_define(outline, prefix, "PACK_LOAD", "%s", is_wide ? "vload2" : "vload4");
  tw_use_codec(outline, prefix, "SOURCE", source, 1, false);
  tw_use_codec(outline, prefix, "PACKED", operand->global.dtype, 1, false);
  tw_use_for(outline, "pack/square", tw_side_name(operand->side));
}

static void compose_spans(tw_outline *outline, const tw_operand *operand) {
  TW_DEFINE_NUMBERS(outline, "", {"SQUARE_SPANS", TW_SQUARE_SPANS});
  tw_use_for(outline, "pack/spans", tw_side_name(operand->side));
}

void tw_compose_pack(tw_outline *outline) {
  const tw_kernel *kernel = outline->kernel;
  tw_begin_constants(outline, "Pack", kernel->operands[TW_LHS].is_in_spans ? "spans" : "squares");
  tw_define(outline, "", "PACK", "%s", tw_kernel_entry_name(kernel, TW_ENTRY_PACK));
  TW_DEFINE_NUMBERS(outline, "", {"PACK_UNITS", kernel->pack.units},
                    {"PACK_BYTES", TW_MAX(kernel->pack.local_bytes, 1)});
  for (const tw_operand *operand = kernel->operands; operand < kernel->operands + 2; operand++) {
    TW_DEFINE_NUMBERS(outline, tw_side_prefix(operand->side), {"IS_PACKED", operand->config.pack});
    if (operand->config.pack)
      (operand->is_in_spans ? compose_spans : compose_square)(outline, operand);
  }
  tw_use(outline, "pack/launch");
}
