#include "explain/picture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/fail.h"
#include "common/numbers.h"
#include "common/svg.h"
#include "platform/console.h"

enum { TERMINAL_WIDTH = 100, TERMINAL_ROWS = 16 };
enum { MARGIN = 16, HEADING = 46, CELL_HEIGHT = 19, LETTER_WIDTH = 7, PAGE_WIDTH = 800 };

// Each is a full and a pale shade, as 0xRRGGBB and as the nearest of a terminal's 256 colours.
static const struct {
  uint32_t rgb, terminal;
} HUES[][2] = {
    {{0x7CB7F0, 111}, {0xD3E7FA, 189}}, {{0xF7B267, 215}, {0xFCE5CC, 223}},
    {{0x7FCF8F, 114}, {0xD5EFDA, 194}}, {{0xF28B82, 210}, {0xFBD8D5, 224}},
    {{0xBFA2EB, 141}, {0xEAE0F8, 183}}, {{0xE8D24F, 221}, {0xF7F0C5, 230}},
    {{0x6CCFCF, 80}, {0xCEEFEF, 195}},  {{0xF0A0CF, 218}, {0xFAE0EF, 225}},
};

// The part of a picture that is shown.
typedef struct view {
  uint32_t rows, cols;
  int letters;  // in the longest label
  char legend[256];
} view;

static view view_of(const picture *drawn, uint32_t most_rows, uint32_t most_letters) {
  view shown = {MIN(drawn->rows, most_rows), MIN(drawn->cols, PICTURE_EXTENT), .letters = 2};
  for (uint32_t nth = 0; nth < shown.rows * shown.cols; nth++) {
    const int letters = (int)strlen(drawn->cells[nth / shown.cols][nth % shown.cols].label);
    shown.letters = MAX(shown.letters, letters);
  }
  shown.cols = MIN(shown.cols, most_letters / (shown.letters + 1));
  const bool is_cut = shown.rows < drawn->rows || shown.cols < drawn->cols;
  snprintf(shown.legend, sizeof shown.legend, is_cut ? "%s (the first %u x %u)" : "%s",
           drawn->legend, shown.rows, shown.cols);
  return shown;
}

static void print_picture(const picture *drawn, bool in_colour) {
  const view shown = view_of(drawn, TERMINAL_ROWS, TERMINAL_WIDTH - 2);
  printf("\n%s\n  %s\n", drawn->title, shown.legend);
  for (uint32_t row = 0; row < shown.rows; row++) {
    fputs("  ", stdout);
    for (const cell *each = drawn->cells[row]; each < drawn->cells[row] + shown.cols; each++) {
      const bool is_coloured = in_colour && *each->label;
      if (is_coloured)
        printf("\033[30;48;5;%um", HUES[each->hue % COUNT(HUES)][each->is_pale].terminal);
      printf(" %*s%s", shown.letters, *each->label ? each->label : ".",
             is_coloured ? "\033[0m" : "");
    }
    putchar('\n');
  }
}

void print_pictures(const picture *pictures, size_t count) {
  const bool in_colour = tw_is_terminal(stdout) && !getenv("NO_COLOR");
  for (size_t nth = 0; nth < count; nth++) {
    if (pictures[nth].rows) print_picture(&pictures[nth], in_colour);
  }
}

static void write_text(FILE *svg, uint32_t y, const char *attributes, const char *text) {
  fprintf(svg, "<text x='%d' y='%u' %s>", MARGIN, y, attributes);
  svg_write_text(svg, text);
  fprintf(svg, "</text>\n");
}

static view page_view(const picture *drawn) {
  return view_of(drawn, PICTURE_EXTENT, (PAGE_WIDTH - 2 * MARGIN) / (LETTER_WIDTH + 1));
}

static uint32_t height_of(const picture *drawn) {
  return drawn->rows ? HEADING + page_view(drawn).rows * CELL_HEIGHT + MARGIN : 0;
}

static void write_picture(FILE *svg, const picture *drawn, uint32_t top) {
  const view shown = page_view(drawn);
  const uint32_t width = (shown.letters + 1) * (LETTER_WIDTH + 1);
  fprintf(svg, "<g transform='translate(0 %u)'>\n", top);
  write_text(svg, 16, "font-size='14' font-weight='bold'", drawn->title);
  write_text(svg, 35, "font-size='12' fill='#57606a'", shown.legend);
  for (uint32_t nth = 0; nth < shown.rows * shown.cols; nth++) {
    const cell *each = &drawn->cells[nth / shown.cols][nth % shown.cols];
    const uint32_t x = MARGIN + nth % shown.cols * width;
    const uint32_t y = HEADING + nth / shown.cols * CELL_HEIGHT;
    fprintf(svg, "<rect x='%u' y='%u' width='%u' height='%d' fill='#%06X'/>", x, y, width - 1,
            CELL_HEIGHT - 1,
            *each->label ? HUES[each->hue % COUNT(HUES)][each->is_pale].rgb : 0xF0F2F4);
    if (*each->label)
      fprintf(svg, "<text x='%u' y='%u' text-anchor='middle'>%s</text>", x + width / 2, y + 13,
              each->label);
    if (nth % shown.cols == shown.cols - 1) fprintf(svg, "\n");
  }
  fprintf(svg, "</g>\n");
}

tw_status save_pictures(const picture *pictures, size_t count, const char *path, tw_error *error) {
  uint32_t height = MARGIN;
  for (size_t nth = 0; nth < count; nth++) height += height_of(&pictures[nth]);
  const bool is_empty = height == MARGIN;
  svg_page page;
  TRY(svg_open(&page, PAGE_WIDTH, is_empty ? 3 * MARGIN : (int)height,
               "font-size='11' fill='#1f2328'", error));
  if (is_empty)
    write_text(page.stream, 2 * MARGIN, "font-size='14'", "This kernel has no stage to draw.");
  for (uint32_t nth = 0, top = MARGIN; nth < count; top += height_of(&pictures[nth++])) {
    if (pictures[nth].rows) write_picture(page.stream, &pictures[nth], top);
  }
  return svg_save(&page, path, error);
}
