#include "generate/compose_output.h"

#include "generate/compose_arguments.h"
#include "generate/launch.h"
#include "slots/tile.h"
#include "slots/writer.h"

static void compose_epilogue(tw_outline *outline) {
  static const char *const ACTIVATIONS[] = {[TW_RELU] = "epilogue/relu",
                                            [TW_GELU] = "epilogue/gelu",
                                            [TW_GELU_TANH] = "epilogue/gelu_tanh",
                                            [TW_SILU] = "epilogue/silu"};
  const tw_kernel *kernel = outline->kernel;
  const tw_signature *signature = &kernel->own_signature;
  const uint32_t run = kernel->tile.sum_run;
  const bool per_col = signature->bias_axis == TW_BIAS_PER_COL;
  TW_DEFINE_NUMBERS(
      outline, "", {"HAS_BIAS", signature->bias_axis != TW_BIAS_NONE}, {"BIAS_PER_COL", per_col},
      {"BIAS_RUNS_ARE_CONTIGUOUS", per_col}, {"BIAS_RUNS_ARE_ALIGNED", 0},
      {"C_RUNS_ARE_CONTIGUOUS", signature->out.layout == TW_ROW_MAJOR},
      {"C_RUNS_ARE_ALIGNED",
       kernel->writer.alignment >= run * tw_element_bytes(signature->c_dtype)},
      {"HAS_ACTIVATION", signature->activation != TW_ACTIVATION_NONE},
      {"HAS_EPILOGUE_SOURCE", signature->has_epilogue_source != 0}, {"SWAPPED", kernel->own.swap},
      {"HAS_ALPHAS", signature->has_alphas}, {"HAS_BETAS", signature->has_betas},
      {"FACTOR_PARTS", 1 + signature->needs_pairs});
  tw_use_for(outline, "epilogue/input", "c");
  if (signature->bias_axis) tw_use_for(outline, "epilogue/input", "bias");
  const bool is_f64 = tw_results_are_f64(kernel);
  const bool is_coarse =
      !is_f64 && !signature->has_epilogue_source && tw_element_bytes(signature->out.dtype) <= 2;
  const uint32_t mantissa_bits = tw_dtype_info_of(signature->out.dtype)->number.mantissa_bits;
  TW_DEFINE_NUMBERS(outline, "", {"RESULT_IS_F64", is_f64}, {"RESULTS_ARE_COARSE", is_coarse},
                    {"RESULTS_HAVE_8_BITS", is_coarse && mantissa_bits > 0 && mantissa_bits < 8});
  tw_use(outline, "epilogue/powers");
  tw_use(outline, ACTIVATIONS[signature->activation]);
  tw_compose_arguments(outline);
  if (signature->needs_pairs) tw_use(outline, "epilogue/scalars");
  tw_use(outline, signature->needs_pairs ? "epilogue/finish_pairs" : "epilogue/finish");
  const bool has_zero_points =
      signature->operands[TW_LHS].zero_point_dtype || signature->operands[TW_RHS].zero_point_dtype;
  TW_DEFINE_NUMBERS(outline, "",
                    {"MENDS_INTEGERS", kernel->sum_dtype == TW_I32 && has_zero_points});
  tw_use(outline, "epilogue/mend_tf32");
  tw_use_for(outline, "epilogue/reach", "lhs");
  tw_use_for(outline, "epilogue/reach", "rhs");
  tw_use(outline, "epilogue/mend_integers");
}

static void compose_writer(tw_outline *outline) {
  const tw_kernel *kernel = outline->kernel;
  const tw_operand_class *out = &kernel->own_signature.out;
  const tw_writer_plan *writer = &kernel->writer;
  const tw_tile_plan *tile = &kernel->tile;
  const uint32_t bytes = tw_element_bytes(out->dtype);
  const bool is_short = (!kernel->signature.has_epilogue_source || writer->array_pitch) &&
                        !tw_results_are_f64(kernel);
  // Beside so many sums and a plane's fragments, gathering leaves no registers for a second copy.
  const bool has_room = tile->unit_sums < 128 || !tile->kind->works_in_steps ||
                        !writer->kind->gathers || writer->uses_engine;
  // In integers the two copies would share their products, which then spill.
  const bool separates_beta =
      !kernel->is_on_cpu && !writer->rolls_patches && !tw_has_integer_epilogue(&kernel->signature);
  // A job that writes nothing has no rows.
  const bool may_lack_bias =
      kernel->own.teams > 1 ||
      (tw_device_picks(&kernel->signature) && kernel->own_signature.bias_axis == TW_BIAS_PER_ROW);
  tw_define(outline, "", "OUT_STORAGE", "%s", tw_dtype_info_of(out->dtype)->storage);
  tw_define(outline, "", "OUT_BOX", "((box_shape){%u, %u, %u, 1, %u, %u, %u, 0, 0})", TW_OUT_MAP,
            out->layout, bytes, writer->length, writer->slices, writer->swizzle);
  tw_define(outline, "", "UNROLL_PATCHES", "%s",
            tile->kind->minds_edges ? "NO_UNROLL" : "UNROLL_ON_GPU");
  TW_DEFINE_NUMBERS(
      outline, "", {"OUT_COL_MAJOR", out->layout}, {"OUT_USES_ENGINE", writer->uses_engine},
      {"OUT_RUNS_ARE_ALIGNED", writer->alignment >= tile->sum_run * bytes},
      {"OUTPUT_KNOWS_PLACE", writer->uses_engine || kernel->signature.has_epilogue_source ||
                                 kernel->operands[TW_LHS].scales_at_end ||
                                 kernel->operands[TW_RHS].scales_at_end},
      {"STAGES_ARRAY", writer->array_pitch > 0}, {"ROLLS_PATCHES", writer->rolls_patches},
      {"ALWAYS_GUARDS_C", kernel->is_on_intel && tw_has_long_epilogue(&kernel->signature)},
      {"UNROLLS_WHOLE_BLOCKS", tile->instruction && is_short && has_room},
      {"SEPARATES_BETA", separates_beta},
      {"TOUCHES_BIAS", kernel->features & TW_TENSOR_CORE_FEATURES && !may_lack_bias},
      {"WRITER_MINDS_EDGES", tile->kind->minds_edges && !writer->kind->gathers},
      {"GATHERS_QUARTERS", tile->kind->holds_quarters && bytes == 2 && writer->patch_runs % 4 == 0},
      {"WRITER_AT", kernel->writer_at}, {"PATCH_M", tile->patch_m}, {"PATCH_N", writer->patch_n},
      {"PATCH_RUNS", writer->patch_runs}, {"PATCH_SLICES", writer->slices},
      {"PATCH_LENGTH", writer->length}, {"PATCH_PITCH", writer->pitch},
      {"PATCH_SWIZZLE", writer->swizzle}, {"PATCH_LINE", writer->line},
      {"PATCH_BYTES", writer->bytes}, {"PATCH_BUFFERS", writer->buffers});
  tw_use(outline, "writer/array_stage");
  if (writer->kind->gathers) tw_use(outline, "writer/scratch");
  tw_use(outline, writer->kind->fragment);
  tw_use(outline, "writer/job");
}

void tw_compose_output(tw_outline *outline) {
  const tw_kernel *kernel = outline->kernel;
  const tw_signature *signature = &kernel->own_signature;
  const uint32_t run = kernel->tile.sum_run;
  tw_begin_constants(outline, "Writer", kernel->writer.kind->name);
  tw_use_codec(outline, "", "OUT", signature->out.dtype, run, false);
  tw_use_codec(outline, "", "C", signature->c_dtype, run, false);
  if (signature->bias_axis) tw_use_codec(outline, "", "BIAS", signature->bias_dtype, run, false);
  tw_use(outline, "writer/output");
  compose_epilogue(outline);
  compose_writer(outline);
}
