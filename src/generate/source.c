#include "generate/source.h"

#include <stdio.h>
#include <stdlib.h>

#include "generate/callers_epilogue.h"
#include "generate/compose.h"
#include "generate/idle_calls.h"
#include "generate/launch.h"
#include "generate/link.h"
#include "generate/specialise.h"

static void write_options(const tw_kernel *kernel, tw_source *source) {
  const int length = snprintf(source->options, sizeof source->options, "-cl-std=CL1.2%s",
                              source->needs_retarget ? " -DTW_WILL_RETARGET" : "");
  // NVIDIA's compiler takes all the registers that one work-group may have, unless it is told not
  // to.
  const uint32_t registers = tw_register_cap(kernel);
  if (registers)
    (void)snprintf(source->options + length, sizeof source->options - length,
                   " -cl-nv-maxrregcount=%u", registers);
}

static void apply(void (*pass)(const tw_text *from, tw_text *to), tw_text *text) {
  tw_text result = {0};
  pass(text, &result);
  free(text->data);
  *text = result;
}

tw_status tw_source_generate(const tw_kernel *kernel, const char *epilogue_source,
                             tw_source *source, tw_error *error) {
  tw_text text = {0};
  tw_compose(kernel, &text);
  apply(tw_specialise, &text);
  apply(tw_drop_idle_calls, &text);
  apply(tw_link, &text);
  size_t epilogue_line = 0;
  if (epilogue_source) {
    tw_text joined = {0};
    epilogue_line = tw_join_epilogue(kernel, &text, epilogue_source, &joined);
    free(text.data);
    text = joined;
  }
  if (text.failed) {
    free(text.data);
    return TW_NO_MEMORY(error);
  }
  *source = (tw_source){.text = text.data,
                        .length = text.length,
                        .epilogue_line = epilogue_line,
                        .needs_retarget = tw_needs_retarget(kernel)};
  write_options(kernel, source);
  return TW_OK;
}
