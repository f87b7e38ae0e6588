// Which fragments decode and encode each type.
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "generate/emit.h"
#include "slots/slots.h"

static const struct {
  const char *storage;  // the OpenCL C type of one element's bits
  const char *fragments[4];
  bool has_f16_scales;
} CODECS[TW_DTYPE_COUNT] = {
    [TW_F32] = {"float", .fragments = {"scalar", "float"}},
    [TW_F64] = {"double", .fragments = {"scalar", "float"}},
    [TW_F16] = {"ushort", .fragments = {"scalar", "f16"}},
    [TW_BF16] = {"ushort", .fragments = {"scalar", "bf16"}},
    [TW_E4M3] = {"uchar", .fragments = {"scalar", "fp8", "e4m3"}},
    [TW_E5M2] = {"uchar", .fragments = {"scalar", "fp8", "e5m2"}},
    [TW_I8] = {"char", .fragments = {"scalar", "i8"}},
    [TW_U8] = {"uchar", .fragments = {"scalar", "integer"}},
    [TW_I32] = {"int", .fragments = {"scalar", "integer"}},
    [TW_I4] = {"uchar", .fragments = {"sub_byte", "signed"}},
    [TW_U4] = {"uchar", .fragments = {"sub_byte", "unsigned"}},
    [TW_I2] = {"uchar", .fragments = {"sub_byte", "signed"}},
    [TW_U2] = {"uchar", .fragments = {"sub_byte", "unsigned"}},
    [TW_E2M1] = {"uchar", .fragments = {"sub_byte", "e2m1"}},
    [TW_Q8_0] = {"uchar", .fragments = {"block", "q8_0", "block_values"}, .has_f16_scales = true},
    [TW_Q4_0] = {"uchar", .fragments = {"block", "q4_0", "block_values"}, .has_f16_scales = true},
    [TW_Q4_1] = {"uchar", .fragments = {"block", "q4_1", "block_values"}, .has_f16_scales = true},
    [TW_Q4_K] = {"uchar", .fragments = {"block", "q4_k", "block_values"}},
    [TW_Q6_K] = {"uchar", .fragments = {"block", "q6_k", "block_values"}},
    [TW_MXFP4] = {"uchar", .fragments = {"block", "mxfp4"}},
};

const char *tw_storage_type(uint32_t dtype) { return CODECS[dtype].storage; }

static bool has_f16_decoder(const tw_kernel *kernel, tw_dtype dtype, uint32_t width) {
  return CODECS[dtype].has_f16_scales && width > 1 &&
         kernel->features & (TW_FEATURE_MMA | TW_FEATURE_WGMMA);
}

bool tw_decodes_to_f16(const tw_kernel *kernel, const tw_operand *operand) {
  return operand->tile_dtype == TW_F16 &&
         (operand->packed_dtype
              ? has_f16_decoder(kernel, operand->packed_dtype, operand->read)
              : has_f16_decoder(kernel, operand->global.dtype, operand->config.vector_size));
}

typedef struct {
  tw_text *text;
  const tw_kernel *kernel;
  uint32_t widths[2][TW_DTYPE_COUNT];  // those in the text already, as bits; for global and local
} codecs;

// A codec is one type at one width. Fragments reach it through a macro that names its role.
static void emit_codec(codecs *emitted, const char *prefix, const char *role, tw_dtype dtype,
                       uint32_t width) {
  const tw_dtype_info *type = tw_dtype_info_of(dtype);
  const bool is_local = strcmp(role, "PACKED") == 0;
  const uint32_t values[] = {width, TW_MAX(width / 2, 1), TW_MAX(width / 4, 1),
                             8 / type->block_elements};
  char numbers[TW_COUNT(values)][12];
  for (size_t nth = 0; nth < TW_COUNT(values); nth++)
    (void)snprintf(numbers[nth], sizeof numbers[nth], "%u", values[nth]);
  char name[32];
  (void)snprintf(name, sizeof name, "%s%sx%u", is_local ? "local_" : "", type->name, width);
  const tw_rename renames[] = {{"codec", name},
                               {"CODEC_WIDTH", numbers[0]},
                               {"CODEC_PAIRS", numbers[1]},
                               {"CODEC_WORDS", numbers[2]},
                               {"CODEC_CODE_BITS", numbers[3]},
                               {"CODEC_BITS", CODECS[dtype].storage},
                               {"CODEC_SPACE", is_local ? "local" : "global"},
                               {0}};
  if (!(emitted->widths[is_local][dtype] & width)) {
    for (const char *const *fragment = CODECS[dtype].fragments; *fragment; fragment++)
      tw_emit_fragment(emitted->text, "dtype", *fragment, renames);
    if (has_f16_decoder(emitted->kernel, dtype, width))
      tw_emit_fragment(emitted->text, "dtype", "block_halves", renames);
  }
  emitted->widths[is_local][dtype] |= width;
  tw_text_printf(emitted->text, "#define %s%s(name) %s_##name\n", prefix, role, name);
}

// An array that is not in use gets a type all the same, so that fragments need no conditionals.
static tw_dtype or_f32(tw_dtype dtype) { return dtype ? dtype : TW_F32; }

void tw_emit_codecs(tw_text *text, const tw_kernel *kernel) {
  codecs emitted = {.text = text, .kernel = kernel};
  for (int side = 0; side < 2; side++) {
    const tw_operand *operand = &kernel->operands[side];
    const char *prefix = side == TW_LHS ? "LHS_" : "RHS_";
    const uint32_t line = operand->config.vector_size;
    emit_codec(&emitted, prefix, "GLOBAL", operand->global.dtype, line);
    emit_codec(&emitted, prefix, "STAGE", operand->stage.dtype, line);
    emit_codec(&emitted, prefix, "RUN_CODEC", operand->tile_dtype, operand->run);
    if (operand->packed_dtype) {
      emit_codec(&emitted, prefix, "PACKED", operand->packed_dtype, operand->read);
      emit_codec(&emitted, prefix, "DECODED", operand->tile_dtype, operand->read);
    }
    if (!tw_is_scaled(&operand->global)) continue;
    emit_codec(&emitted, prefix, "SCALE", or_f32(operand->global.scale_dtype), 1);
    emit_codec(&emitted, prefix, "ZERO_POINT", or_f32(operand->global.zero_point_dtype), 1);
  }
  const tw_signature *signature = &kernel->own_signature;
  const uint32_t run = kernel->tile.sum_run;
  emit_codec(&emitted, "", "OUT", signature->out.dtype, run);
  emit_codec(&emitted, "", "C", signature->c_dtype, run);
  emit_codec(&emitted, "", "BIAS",
             signature->bias_dtype ? signature->bias_dtype : signature->out.dtype, run);
}
