// The ratios of a random run from the slowest to the fastest, a dot for each problem.
#include <math.h>
#include <stdlib.h>

#include "bench/report.h"
#include "common/fail.h"
#include "common/numbers.h"
#include "common/svg.h"

enum { MARGIN = 16, LEFT = 56, TOP = 72, PLOT_WIDTH = 640, PLOT_HEIGHT = 280, BELOW = 48 };

// The axis is logarithmic. A dot beyond its ends lies on them.
static const double MARKS[] = {0.125, 0.25, 0.35, 0.5, 0.7, 0.85, 1, 1.2, 1.5, 2, 3, 4, 6, 8};

typedef struct plot {
  FILE *svg;
  size_t lowest, highest;  // of MARKS
} plot;

static double y_of(const plot *drawn, double ratio) {
  const double top = MARKS[drawn->highest], bottom = MARKS[drawn->lowest];
  return TOP + PLOT_HEIGHT * log(top / fmin(fmax(ratio, bottom), top)) / log(top / bottom);
}

static plot fit_axis(FILE *svg, double worst, double best) {
  plot drawn = {svg, 0, COUNT(MARKS) - 1};
  while (MARKS[drawn.lowest + 1] < fmin(worst, 1)) drawn.lowest++;
  while (MARKS[drawn.highest - 1] > fmax(best, 1)) drawn.highest--;
  return drawn;
}

static void draw_titles(FILE *svg, const report *results, const char *peer_name) {
  const peer_summary summary = report_summary(results, peer_name);
  fprintf(svg, "<text x='%d' y='28' font-size='16' font-weight='bold'>Tilewright on ", MARGIN);
  svg_write_text(svg, record_text(summary.worst, "device"));
  fprintf(svg, "</text>\n<text x='%d' y='48' fill='#57606a'>Speed as a ratio to ", MARGIN);
  svg_write_text(svg, peer_name);
  fprintf(svg, " in the same run: geometric mean %.2f, slowest tenth %.2f, worst %.2f</text>\n",
          summary.geometric_mean, summary.slowest_tenth, record_ratio(summary.worst, peer_name));
  fprintf(svg,
          "<text x='%d' y='%d' text-anchor='middle' fill='#57606a'>%zu random problems, from the "
          "slowest to the fastest</text>\n",
          LEFT + PLOT_WIDTH / 2, TOP + PLOT_HEIGHT + 36, summary.count);
}

static void draw_grid(const plot *drawn) {
  for (int percent = 0; percent <= 100; percent += 10) {
    const int x = LEFT + PLOT_WIDTH * percent / 100;
    fprintf(drawn->svg, "<path d='M%d %dv%d' stroke='#d8dee4'/>\n", x, TOP, PLOT_HEIGHT);
    fprintf(drawn->svg, "<text x='%d' y='%d' text-anchor='middle' fill='#57606a'>%d%%</text>\n", x,
            TOP + PLOT_HEIGHT + 16, percent);
  }
  for (size_t nth = drawn->lowest; nth <= drawn->highest; nth++) {
    const double y = y_of(drawn, MARKS[nth]);
    fprintf(drawn->svg, "<path d='M%d %.1fh%d' stroke='%s'/>\n", LEFT, y, PLOT_WIDTH,
            MARKS[nth] == 1 ? "#24292f" : "#d8dee4");
    fprintf(drawn->svg, "<text x='%d' y='%.1f' text-anchor='end' fill='#57606a'>%g</text>\n",
            LEFT - 8, y + 4, MARKS[nth]);
  }
}

static void draw_dot(const plot *drawn, const ranked_row *row, double fraction) {
  fprintf(drawn->svg, "<circle cx='%.1f' cy='%.1f' r='2.5' fill='%s'><title>%.2f at ",
          LEFT + PLOT_WIDTH * fraction, y_of(drawn, row->ratio),
          row->ratio < 1 ? "#8cb4e0" : "#2f6db5", row->ratio);
  svg_write_text(drawn->svg, record_text(row->record, "problem"));
  fputs("</title></circle>\n", drawn->svg);
}

tw_status distribution_write(const report *results, const char *peer_name, const char *path,
                             tw_error *error) {
  size_t count = 0;
  ranked_row *rows = report_ranking(results, peer_name, &count);
  svg_page page;
  const tw_status status =
      count ? svg_open(&page, LEFT + PLOT_WIDTH + 2 * MARGIN, TOP + PLOT_HEIGHT + BELOW,
                       "font-size='12' fill='#24292f'", error)
            : NO_MEMORY(error);
  if (status == TW_OK) {
    const plot drawn = fit_axis(page.stream, rows[0].ratio, rows[count - 1].ratio);
    draw_titles(page.stream, results, peer_name);
    draw_grid(&drawn);
    for (size_t nth = 0; nth < count; nth++) {
      draw_dot(&drawn, &rows[nth], (double)nth / (double)MAX(count - 1, 1));
    }
  }
  free(rows);
  return status == TW_OK ? svg_save(&page, path, error) : status;
}
