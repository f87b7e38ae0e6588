#include <stdlib.h>
#include <string.h>

#include "generate/source.h"

void tw_renumber_log(const tw_source *source, const char *log, tw_text *renumbered) {
  static const char PREFIX[] = "<kernel>:";
  for (const char *found = NULL; source->epilogue_line && (found = strstr(log, PREFIX));) {
    char *end = NULL;
    const size_t line = strtoul(found + strlen(PREFIX), &end, 10);
    const bool is_callers = line >= source->epilogue_line;
    tw_text_append(renumbered, log, (size_t)((is_callers ? found : end) - log));
    if (is_callers) tw_text_printf(renumbered, "epilogue:%zu", line - source->epilogue_line + 1);
    log = end;
  }
  tw_text_append(renumbered, log, strlen(log));
}
