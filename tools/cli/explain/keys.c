#include <stdio.h>
#include <string.h>

#include "explain/explain.h"

enum { INDENT = 18, WIDTH = 80 };

void list_keys(void) {
  puts("Keys of the whole kernel:");
  for (size_t nth = 0; tw_config_key_name(nth); nth++) {
    if (tw_config_key_is_per_operand(nth) && !tw_config_key_is_per_operand(nth - 1)) {
      puts("\nKeys of an operand, after lhs. or rhs., or alone for both:");
    }
    char choices[TW_INSPECTED_TEXT_CAPACITY];
    tw_config_key_choices(nth, choices, sizeof choices);
    printf("  %-*s%s", INDENT - 2, tw_config_key_name(nth), tw_config_key_help(nth));
    size_t column = WIDTH;
    for (char *word = strtok(choices, " "); word; word = strtok(NULL, " ")) {
      if (column + strlen(word) >= WIDTH) column = printf("\n%*s", INDENT + 1, "");
      column += printf(" %s", word);
    }
    putchar('\n');
  }
}
