#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "generate/emit.h"

static const struct {
  const char *name, *text;
} FRAGMENTS[] = {
#include "templates/fragments.inc"
};

static const tw_rename *rename_at(const char *code, const tw_rename *renames) {
  for (; renames && renames->from; renames++) {
    if (*code == *renames->from && strncmp(code, renames->from, strlen(renames->from)) == 0)
      return renames;
  }
  return NULL;
}

static void append_renamed(tw_text *text, const char *code, const tw_rename *renames) {
  const char *copied = code;
  while (*code) {
    const tw_rename *rename = rename_at(code, renames);
    if (rename) {
      tw_text_append(text, copied, (size_t)(code - copied));
      tw_text_append(text, rename->to, strlen(rename->to));
      copied = code += strlen(rename->from);
    } else {
      code += code[0] == '/' && code[1] == '/' ? strcspn(code, "\n") : 1;
    }
  }
  tw_text_append(text, copied, (size_t)(code - copied));
}

void tw_emit_fragment(tw_text *text, const char *slot, const char *variant,
                      const tw_rename *renames) {
  char name[64];
  (void)snprintf(name, sizeof name, "%s/%s", slot, variant);
  tw_text_printf(text, "\n// ---- %s%s%s\n", name, renames ? ", for " : "",
                 renames ? renames->to : "");
  for (size_t nth = 0; nth < TW_COUNT(FRAGMENTS); nth++) {
    if (strcmp(FRAGMENTS[nth].name, name) != 0) continue;
    append_renamed(text, FRAGMENTS[nth].text, renames);
    return;
  }
  tw_text_printf(text, "#error \"templates/meson.build does not list %s.cl\"\n", name);
}
