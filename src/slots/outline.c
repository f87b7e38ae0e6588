#include "slots/outline.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { NAME_CAPACITY = 32 };

static const struct {
  const char *name, *text;
} FRAGMENTS[] = {
#include "templates/fragments.inc"
};

// In a fragment's code, but not its comments, `from` becomes `to`. A list of them ends in {0}.
typedef struct {
  const char *from, *to;
} renaming;

void tw_begin_constants(tw_outline *outline, const char *slot, const char *variant) {
  tw_text_printf(&outline->constants, "\n" TW_HEADING "%s: %s\n", slot, variant);
}

void tw_define(tw_outline *outline, const char *prefix, const char *name, const char *format, ...) {
  char value[1024];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(value, sizeof value, format, arguments);
  va_end(arguments);
  tw_text_printf(&outline->constants, "#define %s%s %s\n", prefix, name, value);
}

void tw_define_numbers(tw_outline *outline, const char *prefix, const tw_constant *constants,
                       size_t count) {
  for (size_t nth = 0; nth < count; nth++)
    tw_define(outline, prefix, constants[nth].name, "%u", constants[nth].value);
}

static const renaming *renaming_at(const char *code, const renaming *list) {
  for (; list && list->from; list++) {
    if (*code == *list->from && strncmp(code, list->from, strlen(list->from)) == 0) return list;
  }
  return NULL;
}

static void append_renamed(tw_text *text, const char *code, const renaming *list) {
  const char *copied = code;
  while (*code) {
    const renaming *found = renaming_at(code, list);
    if (found) {
      tw_text_append(text, copied, (size_t)(code - copied));
      tw_text_append(text, found->to, strlen(found->to));
      copied = code += strlen(found->from);
    } else {
      code += code[0] == '/' && code[1] == '/' ? strcspn(code, "\n") : 1;
    }
  }
  tw_text_append(text, copied, (size_t)(code - copied));
}

static void use_renamed(tw_outline *outline, const char *fragment, const renaming *list) {
  if (!fragment) return;
  tw_text *text = &outline->fragments;
  char heading[128];
  (void)snprintf(heading, sizeof heading, "\n" TW_HEADING "%s%s%s\n", fragment,
                 list ? ", for " : "", list ? list->to : "");
  if (text->data && strstr(text->data, heading)) return;
  tw_text_append(text, heading, strlen(heading));
  for (size_t nth = 0; nth < TW_COUNT(FRAGMENTS); nth++) {
    if (strcmp(FRAGMENTS[nth].name, fragment) != 0) continue;
    append_renamed(text, FRAGMENTS[nth].text, list);
    return;
  }
  tw_text_printf(text, "#error \"there is no templates/%s.cl\"\n", fragment);
}

void tw_use(tw_outline *outline, const char *fragment) { use_renamed(outline, fragment, NULL); }

void tw_use_for(tw_outline *outline, const char *fragment, const char *name) {
  char capitals[NAME_CAPACITY] = "";
  for (size_t at = 0; name[at] && at + 1 < sizeof capitals; at++)
    capitals[at] = (char)toupper((unsigned char)name[at]);
  use_renamed(outline, fragment, (const renaming[]){{"operand", name}, {"OPERAND", capitals}, {0}});
}

bool tw_decodes_to_f16(const tw_kernel *kernel, tw_dtype dtype, uint32_t width) {
  return tw_dtype_info_of(dtype)->ggml && width > 1 && kernel->features & TW_TENSOR_CORE_FEATURES;
}

void tw_use_codec(tw_outline *outline, const char *prefix, const char *role, tw_dtype dtype,
                  uint32_t width, bool is_local) {
  const tw_dtype_info *type = tw_dtype_info_of(dtype);
  const uint32_t values[] = {width, TW_MAX(width / 2, 1), TW_MAX(width / 4, 1),
                             (uint32_t)type->number.bits};
  char numbers[TW_COUNT(values)][12];
  for (size_t nth = 0; nth < TW_COUNT(values); nth++)
    (void)snprintf(numbers[nth], sizeof numbers[nth], "%u", values[nth]);
  char name[NAME_CAPACITY];
  (void)snprintf(name, sizeof name, "%s%sx%u", is_local ? "local_" : "", type->name, width);
  const renaming list[] = {{"codec", name},
                           {"CODEC_WIDTH", numbers[0]},
                           {"CODEC_PAIRS", numbers[1]},
                           {"CODEC_WORDS", numbers[2]},
                           {"CODEC_ELEMENT_BITS", numbers[3]},
                           {"CODEC_STORAGE", type->storage},
                           {"CODEC_SPACE", is_local ? "local" : "global"},
                           {0}};
  for (size_t nth = 0; nth < TW_COUNT(type->fragments); nth++)
    use_renamed(outline, type->fragments[nth], list);
  tw_text_printf(&outline->constants, "#define %s%s(name) %s_##name\n", prefix, role, name);
}
