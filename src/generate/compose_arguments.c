#include "generate/compose_arguments.h"

#include <stdio.h>

#include "generate/launch.h"

const char *tw_argument_type(const tw_kernel *kernel, size_t nth) {
  return kernel->signature.arguments[nth].kind == TW_ARGUMENT_BATCH_INDEX ? "uint"
                                                                          : tw_result_type(kernel);
}

static void compose_array(tw_outline *outline, size_t nth) {
  const tw_kernel *kernel = outline->kernel;
  const tw_argument_class *array = &kernel->own_signature.arguments[nth];
  const uint32_t run = kernel->tile.sum_run;
  char name[16];
  char prefix[24];
  (void)snprintf(name, sizeof name, "ARRAY%u", (unsigned)nth);
  (void)snprintf(prefix, sizeof prefix, "ARRAY%u_", (unsigned)nth);
  const bool is_aligned = tw_lies_like_output(&kernel->own_signature, nth) &&
                          kernel->writer.alignment >= run * tw_element_bytes(array->dtype);
  const bool is_staged = kernel->writer.array_pitch && kernel->writer.staged_argument == nth;
  if (is_staged) {
    tw_define(outline, "", "STAGED_ARRAY", "%s", tw_argument_name(nth));
    TW_DEFINE_NUMBERS(outline, "", {"ARRAY_STAGE_AT", kernel->array_at},
                      {"ARRAY_STAGE_PITCH", kernel->writer.array_pitch},
                      {"ARRAY_ELEMENT_BYTES", tw_element_bytes(array->dtype)});
  }
  TW_DEFINE_NUMBERS(outline, prefix, {"IS_STAGED", is_staged},
                    {"RUNS_ARE_CONTIGUOUS", array->layout == TW_ROW_MAJOR},
                    {"RUNS_ARE_ALIGNED", is_aligned},
                    {"IS_MATRIX", array->kind == TW_ARGUMENT_PER_ELEMENT});
  tw_use_codec(outline, "", name, array->dtype, run, false);
  tw_use_for(outline, "epilogue/input", tw_argument_name(nth));
  tw_use_for(outline, "epilogue/array", tw_argument_name(nth));
}

void tw_compose_arguments(tw_outline *outline) {
  const tw_kernel *kernel = outline->kernel;
  const size_t count = kernel->signature.argument_count;
  const tw_argument_class *arguments = kernel->signature.arguments;
  uint32_t arrays = 0;
  for (size_t nth = 0; nth < count; nth++) {
    if (arguments[nth].dtype) compose_array(outline, nth);
    arrays += arguments[nth].dtype != 0;
  }
  TW_DEFINE_NUMBERS(outline, "", {"HAS_ARGUMENTS", count > 0}, {"HAS_ARRAYS", arrays > 0});
  if (count == 0) return;
  tw_use(outline, "epilogue/scalars");
  tw_text *text = &outline->constants;
  tw_text_printf(text, "#define ARGUMENT_TYPES");
  for (size_t nth = 0; nth < count; nth++)
    tw_text_printf(text, "%s %s", nth ? "," : "", tw_argument_type(kernel, nth));
  tw_text_printf(text, "\n#define READ_ARRAYS");
  for (size_t nth = 0; nth < count; nth++) {
    if (arguments[nth].dtype)
      tw_text_printf(text, " %s_read(self, run, count),", tw_argument_name(nth));
  }
  tw_text_printf(text, "\n#define ARGUMENTS");
  for (size_t nth = 0; nth < count; nth++) {
    const uint32_t extra = tw_extras_before(kernel, nth);
    tw_text_printf(text, "%s \\\n    ", nth ? "," : "");
    if (arguments[nth].dtype)
      tw_text_printf(text, "PART(RESULT, arrays[%zu], i)",
                     nth - extra + tw_extras_before(kernel, 0));
    else if (arguments[nth].kind == TW_ARGUMENT_SCALAR)
      tw_text_printf(text, "scalar_at(self, %u)", extra);
    else
      tw_text_printf(text, "batch_index_at(self, %u, run.matrix)", extra);
  }
  tw_text_printf(text, "\n");
}
