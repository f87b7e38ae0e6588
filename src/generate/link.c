#include "generate/link.h"

#include <stdlib.h>

#include "generate/definitions.h"

typedef struct {
  tw_definition definition;  // first, so that entries compare by name
  size_t nth;
  bool is_used;
} entry;

typedef struct {
  entry *entries;
  size_t count;
} symbol_table;

static int in_text_order(const void *left, const void *right) {
  const size_t first = ((const entry *)left)->nth;
  const size_t second = ((const entry *)right)->nth;
  return (first > second) - (first < second);
}

static void use(const symbol_table *table, entry *used) {
  used->is_used = true;
  tw_slice rest = used->definition.text;
  tw_slice before = {0};
  for (tw_slice token; (token = tw_next_token(&rest)).length; before = token) {
    if (!tw_token_is_name(token) || tw_token_is(before, ".")) continue;
    entry *found = bsearch(&token, table->entries, table->count, sizeof(entry), tw_token_compare);
    if (!found || found->is_used) continue;
    // A prototype and its function share a name.
    while (found > table->entries && tw_token_compare(found - 1, &token) == 0) found--;
    for (; found < table->entries + table->count && tw_token_compare(found, &token) == 0; found++) {
      if (!found->is_used) use(table, found);
    }
  }
}

static void append_used(const symbol_table *table, tw_text *text) {
  const tw_definition *heading = NULL;
  bool has_gap = false;
  for (const entry *at = table->entries; at < table->entries + table->count; at++) {
    has_gap |= at->definition.follows_gap;
    if (at->definition.is_heading) heading = &at->definition;
    if (!at->is_used) continue;
    if (has_gap && text->length) tw_text_append(text, "\n", 1);
    if (heading) tw_text_add(text, heading->text);
    tw_text_add(text, at->definition.text);
    heading = NULL;
    has_gap = false;
  }
}

void tw_link(const tw_text *library, tw_text *text) {
  text->failed |= library->failed;
  if (text->failed) return;
  const tw_slice whole = {library->data, library->length};
  symbol_table table = {NULL, 0};
  tw_definition definition;
  for (tw_slice rest = whole; tw_next_definition(&rest, &definition);) table.count++;
  table.entries = calloc(table.count + 1, sizeof(entry));
  text->failed = !table.entries;
  if (text->failed) return;
  tw_slice rest = whole;
  for (size_t nth = 0; tw_next_definition(&rest, &definition); nth++)
    table.entries[nth] = (entry){definition, nth, false};

  qsort(table.entries, table.count, sizeof(entry), tw_token_compare);
  for (entry *at = table.entries; at < table.entries + table.count; at++) {
    if (!at->definition.name.length && !at->definition.is_heading) use(&table, at);
  }
  qsort(table.entries, table.count, sizeof(entry), in_text_order);
  append_used(&table, text);
  free(table.entries);
}
