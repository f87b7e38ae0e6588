#include "svg.h"

#include <string.h>

void svg_append_text(tw_text *svg, const char *text) {
  for (; *text; text++) {
    // XML has no way to write control characters, U+FFFE or U+FFFF.
    const bool is_noncharacter =
        strncmp(text, "\xEF\xBF\xBE", 3) == 0 || strncmp(text, "\xEF\xBF\xBF", 3) == 0;
    if (is_noncharacter) text += 2;
    if (is_noncharacter || (unsigned char)*text < ' ') {
      tw_text_append(svg, " ", 1);
    } else if (strchr("<>&\"'", *text)) {
      tw_text_printf(svg, "&#%d;", *text);
    } else {
      tw_text_append(svg, text, 1);
    }
  }
}
