// Which fragments decode and encode each type.
#include <stdio.h>

#include "generate/emit.h"
#include "model/slots.h"

static const struct {
  const char *storage;  // the OpenCL C type of one element's bits
  const char *fragments[4];
} CODECS[TW_DTYPE_COUNT] = {
    [TW_F32] = {"float", {"scalar", "float"}},
    [TW_F64] = {"double", {"scalar", "float"}},
    [TW_F16] = {"ushort", {"scalar", "f16"}},
    [TW_BF16] = {"ushort", {"scalar", "bf16"}},
    [TW_E4M3] = {"uchar", {"scalar", "fp8", "e4m3"}},
    [TW_E5M2] = {"uchar", {"scalar", "fp8", "e5m2"}},
    [TW_I8] = {"char", {"scalar", "integer"}},
    [TW_U8] = {"uchar", {"scalar", "integer"}},
    [TW_I32] = {"int", {"scalar", "integer"}},
    [TW_I4] = {"uchar", {"sub_byte", "signed"}},
    [TW_U4] = {"uchar", {"sub_byte", "unsigned"}},
    [TW_I2] = {"uchar", {"sub_byte", "signed"}},
    [TW_U2] = {"uchar", {"sub_byte", "unsigned"}},
    [TW_E2M1] = {"uchar", {"sub_byte", "e2m1_values", "e2m1"}},
    [TW_Q8_0] = {"uchar", {"block", "q8_0"}},
    [TW_Q4_0] = {"uchar", {"block", "q4_0"}},
    [TW_Q4_1] = {"uchar", {"block", "q4_1"}},
    [TW_Q4_K] = {"uchar", {"block", "q4_k"}},
    [TW_Q6_K] = {"uchar", {"block", "q6_k"}},
    [TW_MXFP4] = {"uchar", {"block", "e2m1_values", "mxfp4"}},
};

const char *tw_storage_type(uint32_t dtype) { return CODECS[dtype].storage; }

// A codec is one type at one width. Fragments reach it through a macro that names its role.
// `emitted` has, for each type, the widths that are in the text already, as bits.
static void emit_codec(tw_text *text, uint32_t emitted[TW_DTYPE_COUNT], const char *prefix,
                       const char *role, tw_dtype dtype, uint32_t width) {
  const tw_dtype_info *type = tw_dtype_info_of(dtype);
  char name[32];
  char width_text[12];
  char code_bits[12];
  (void)snprintf(name, sizeof name, "%sx%u", type->name, width);
  (void)snprintf(width_text, sizeof width_text, "%u", width);
  (void)snprintf(code_bits, sizeof code_bits, "%u", 8 / type->block_elements);
  const tw_rename renames[] = {{"codec", name}, {"CODEC_WIDTH", width_text}, {"CODEC_BITS", CODECS[dtype].storage},
                               {"CODEC_CODE_BITS", code_bits}, {0}};
  for (const char *const *fragment = CODECS[dtype].fragments; *fragment && !(emitted[dtype] & width); fragment++)
    tw_emit_fragment(text, "dtype", *fragment, renames);
  emitted[dtype] |= width;
  tw_text_printf(text, "#define %s%s(name) %s_##name\n", prefix, role, name);
}

// An array that is not in use gets a type all the same, so that fragments need no conditionals.
static tw_dtype or_f32(tw_dtype dtype) { return dtype ? dtype : TW_F32; }

void tw_emit_codecs(tw_text *text, const tw_kernel *kernel) {
  uint32_t emitted[TW_DTYPE_COUNT] = {0};
  for (int side = 0; side < 2; side++) {
    const tw_operand *operand = &kernel->operands[side];
    const char *prefix = side == TW_LHS ? "LHS_" : "RHS_";
    const uint32_t line = operand->config.vector_size;
    emit_codec(text, emitted, prefix, "GLOBAL", operand->global.dtype, line);
    emit_codec(text, emitted, prefix, "STAGE", operand->stage.dtype, line);
    emit_codec(text, emitted, prefix, "RUN_CODEC", operand->stage.dtype, operand->run);
    if (!tw_is_scaled(&operand->global)) continue;
    emit_codec(text, emitted, prefix, "SCALE", or_f32(operand->global.scale_dtype), 1);
    emit_codec(text, emitted, prefix, "ZERO_POINT", or_f32(operand->global.zero_point_dtype), 1);
  }
  const tw_signature *signature = &kernel->own_signature;
  const uint32_t run = kernel->tile.sum_run;
  emit_codec(text, emitted, "", "OUT", signature->out.dtype, run);
  emit_codec(text, emitted, "", "C", signature->c_dtype, run);
  emit_codec(text, emitted, "", "BIAS", signature->bias_dtype ? signature->bias_dtype : signature->out.dtype, run);
}
