// The epilogue comes last, so its macros reach nothing of ours. Any name of ours that it mentions
// takes the prefix that is reserved for us, so it sees nothing of ours either.
#include "generate/callers_epilogue.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "generate/compose_arguments.h"
#include "generate/definitions.h"
#include "generate/launch.h"

#define RESERVED "tilewright_"

typedef struct {
  tw_slice name;  // first, so that entries compare by name
  bool is_mentioned;
} own_name;

typedef struct {
  own_name *list;
  size_t count;
} own_names;

static own_name *find(const own_names *names, tw_slice token) {
  if (!tw_token_is_name(token)) return NULL;
  return bsearch(&token, names->list, names->count, sizeof *names->list, tw_token_compare);
}

static bool list_names(tw_slice kernel, own_names *names) {
  tw_definition definition;
  size_t room = 1;
  for (tw_slice rest = kernel; tw_next_definition(&rest, &definition);) room++;
  *names = (own_names){calloc(room, sizeof *names->list), 0};
  for (tw_slice rest = kernel; names->list && tw_next_definition(&rest, &definition);)
    names->list[names->count++].name = definition.name;
  if (names->list) qsort(names->list, names->count, sizeof *names->list, tw_token_compare);
  return names->list;
}

// Words in comments and quotations count too: it takes a compiler to tell where those end.
static void mark_mentioned(const own_names *names, const char *epilogue) {
  // These paste or splice words, or bring in more text, and so can spell a name unseen.
  static const char *const DISGUISES[] = {"##", "%:", "?\?", "\\", "include"};
  bool may_hide = false;
  for (size_t nth = 0; nth < TW_COUNT(DISGUISES); nth++)
    may_hide |= strstr(epilogue, DISGUISES[nth]) != NULL;
  for (size_t nth = 0; nth < names->count; nth++) names->list[nth].is_mentioned = may_hide;
  for (const char *at = epilogue; *at;) {
    const char *word = at;
    while (tw_is_in_word(*at)) at++;
    own_name *found = find(names, tw_slice_between(word, at));
    if (found) found->is_mentioned = true;
    at += at == word;
  }
}

static void append_renamed(const own_names *names, tw_slice kernel, tw_text *text) {
  const char *copied = kernel.data;
  for (tw_slice rest = kernel; rest.length;) {
    const tw_slice token = tw_next_token(&rest);
    const own_name *found = find(names, token);
    if (!found || !found->is_mentioned) continue;
    tw_text_add(text, tw_slice_between(copied, token.data));
    tw_text_add(text, tw_slice_of(RESERVED));
    copied = token.data;
  }
  tw_text_add(text, tw_slice_between(copied, tw_slice_end(kernel)));
}

static void append_parameters(const tw_kernel *kernel, bool has_types, tw_text *text) {
  if (has_types)
    tw_text_printf(text, "(%s value, uint row, uint col", tw_result_type(kernel));
  else
    tw_text_printf(text, "(value, row, col");
  for (size_t nth = 0; nth < kernel->signature.argument_count; nth++) {
    if (has_types)
      tw_text_printf(text, ", %s " RESERVED "%zu", tw_argument_type(kernel, nth), nth);
    else
      tw_text_printf(text, ", " RESERVED "%zu", nth);
  }
  tw_text_printf(text, ")");
}

// After a static declaration, the definition may be static, inline, extern or plain.
static void append_bridge(const tw_kernel *kernel, tw_text *text) {
  const char *result = tw_result_type(kernel);
  tw_text_printf(text,
                 "\n// ---- The caller's epilogue, with its own line numbers\n"
                 "#pragma clang diagnostic error \"-Wundefined-internal\"\nstatic %s epilogue",
                 result);
  append_parameters(kernel, true, text);
  tw_text_printf(text, ";\n%s " RESERVED "epilogue", result);
  append_parameters(kernel, true, text);
  tw_text_printf(text, " {\n  return epilogue");
  append_parameters(kernel, false, text);
  tw_text_printf(text, ";\n}\n#undef TW_WILL_RETARGET\n#line 1 \"epilogue\"\n");
}

size_t tw_join_epilogue(const tw_kernel *kernel, const tw_text *linked, const char *epilogue,
                        tw_text *text) {
  static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
  if (strncmp(epilogue, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
    epilogue += strlen(BYTE_ORDER_MARK);
  const tw_slice ours = {linked->data, linked->length};
  own_names names;
  text->failed = text->failed || linked->failed || !list_names(ours, &names);
  if (text->failed) return 0;
  mark_mentioned(&names, epilogue);
  append_renamed(&names, ours, text);
  free(names.list);
  append_bridge(kernel, text);
  size_t line = 1;
  for (size_t at = 0; at < text->length; at++) line += text->data[at] == '\n';
  tw_text_printf(text, "%s\n\n", epilogue);  // the first newline may follow a backslash
  return line;
}

void tw_renumber_log(size_t epilogue_line, const char *log, tw_text *renumbered) {
  static const char PREFIX[] = "<kernel>:";
  for (const char *found = NULL; epilogue_line && (found = strstr(log, PREFIX));) {
    char *end = NULL;
    const size_t line = strtoul(found + strlen(PREFIX), &end, 10);
    const bool is_callers = line >= epilogue_line;
    tw_text_append(renumbered, log, (size_t)((is_callers ? found : end) - log));
    if (is_callers) tw_text_printf(renumbered, "epilogue:%zu", line - epilogue_line + 1);
    log = end;
  }
  tw_text_append(renumbered, log, strlen(log));
}
