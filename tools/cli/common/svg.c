#include "common/svg.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "common/fail.h"
#include "common/output.h"

tw_status svg_open(svg_page *page, int width, int height, const char *attributes, tw_error *error) {
  if (!tw_gatherer_open(page)) return NO_MEMORY(error);
  fprintf(page->stream,
          "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
          "font-family='sans-serif' %s>\n<rect width='100%%' height='100%%' fill='white'/>\n",
          width, height, width, height, attributes);
  return TW_OK;
}

tw_status svg_save(svg_page *page, const char *path, tw_error *error) {
  fputs("</svg>\n", page->stream);
  const tw_status status = tw_gatherer_update(page)
                               ? output_write(path, page->text, page->length, error)
                               : NO_MEMORY(error);
  tw_gatherer_close(page);
  return status;
}

void svg_write_text(FILE *svg, const char *text) {
  for (; *text; text++) {
    // XML has no way to write control characters, U+FFFE or U+FFFF.
    const bool is_noncharacter =
        strncmp(text, "\xEF\xBF\xBE", 3) == 0 || strncmp(text, "\xEF\xBF\xBF", 3) == 0;
    if (is_noncharacter) text += 2;
    if (is_noncharacter || (unsigned char)*text < ' ') {
      fputc(' ', svg);
    } else if (strchr("<>&\"'", *text)) {
      fprintf(svg, "&#%d;", *text);
    } else {
      fputc(*text, svg);
    }
  }
}
