// One bar for each result: its ratio to the first peer, or with no peer its speed.
#include <math.h>
#include <string.h>

#include "bench/report.h"
#include "common/fail.h"
#include "common/numbers.h"
#include "common/svg.h"

enum { MARGIN = 16, TOP = 84, ROW = 19, PLOT_WIDTH = 420, FIGURES_WIDTH = 170, MAX_LABEL = 120 };
static const double LETTER_WIDTH = 7.3;
static const double LONGEST_RATIO = 2;  // a longer bar is cut, so that the others stay readable

typedef struct chart {
  FILE *svg;
  const char *peer_name;  // NULL: the bars show GFLOP/s
  int left;               // of the bars
  double full_scale;
} chart;

static double value_of(const chart *drawn, const json_t *record) {
  return drawn->peer_name ? record_ratio(record, drawn->peer_name)
                          : record_number(record, "gflops");
}

static void open_text(chart *drawn, double x, double y, const char *attributes) {
  fprintf(drawn->svg, "<text x='%.1f' y='%.1f' %s>", x, y, attributes);
}

static void close_text(chart *drawn) { fprintf(drawn->svg, "</text>\n"); }

static void draw_titles(chart *drawn, const report *results) {
  open_text(drawn, MARGIN, 28, "font-size='16' font-weight='bold'");
  fprintf(drawn->svg, "Tilewright on ");
  svg_write_text(drawn->svg, record_text(json_array_get(results->records, 0), "device"));
  close_text(drawn);
  open_text(drawn, MARGIN, 48, "fill='#57606a'");
  if (drawn->peer_name) {
    const peer_summary summary = report_summary(results, drawn->peer_name);
    fprintf(drawn->svg, "Speed as a ratio to ");
    svg_write_text(drawn->svg, drawn->peer_name);
    fprintf(drawn->svg, " in the same run: geometric mean %.2f, worst %.2f", summary.geometric_mean,
            record_ratio(summary.worst, drawn->peer_name));
  } else {
    fprintf(drawn->svg, "Speed, with no peer");
  }
  close_text(drawn);
  open_text(drawn, drawn->left + PLOT_WIDTH + FIGURES_WIDTH - MARGIN, TOP - 8,
            "text-anchor='end' fill='#57606a'");
  fprintf(drawn->svg, "GFLOP/s");
  close_text(drawn);
}

static void draw_grid(chart *drawn, int bottom) {
  for (int quarter = 0; drawn->peer_name && quarter <= 4 * drawn->full_scale; quarter++) {
    const double x = drawn->left + PLOT_WIDTH * quarter / (4 * drawn->full_scale);
    fprintf(drawn->svg, "<path d='M%.1f %dV%d' stroke='%s'/>\n", x, TOP - 3, bottom,
            quarter == 4 ? "#24292f" : "#d8dee4");
    open_text(drawn, x, TOP - 8, "text-anchor='middle' fill='#57606a'");
    fprintf(drawn->svg, "%g", quarter / 4.0);
    close_text(drawn);
  }
}

static void draw_row(chart *drawn, const json_t *record, int top) {
  const int baseline = top + 14;
  open_text(drawn, drawn->left - 8, baseline, "text-anchor='end' font-family='monospace'");
  svg_write_text(drawn->svg, record_text(record, "problem"));
  if (*record_text(record, "pinned")) fprintf(drawn->svg, " ");
  svg_write_text(drawn->svg, record_text(record, "pinned"));
  close_text(drawn);

  const double value = value_of(drawn, record);
  if (value > 0) {
    fprintf(drawn->svg, "<rect x='%d' y='%d' width='%.1f' height='13' fill='%s'/>\n", drawn->left,
            top + 3, PLOT_WIDTH * fmin(value / drawn->full_scale, 1),
            drawn->peer_name && value < 1 ? "#8cb4e0" : "#2f6db5");
  }
  open_text(drawn, drawn->left + PLOT_WIDTH + 10, baseline, "font-weight='bold'");
  if (*record_text(record, "failure")) {
    fprintf(drawn->svg, "failed");
  } else if (drawn->peer_name) {
    fprintf(drawn->svg, value > 0 ? "%.2f" : "no peer", value);
  }
  close_text(drawn);
  if (*record_text(record, "failure")) return;
  const double gflops = record_number(record, "gflops");
  open_text(drawn, drawn->left + PLOT_WIDTH + FIGURES_WIDTH - MARGIN, baseline,
            "text-anchor='end'");
  fprintf(drawn->svg, "%.*f", gflops < 100, gflops);
  close_text(drawn);
}

static chart measure_chart(const report *results) {
  chart drawn = {.full_scale = 1};
  const char *name;
  json_t *each;
  json_object_foreach(results->peers, name, each) {
    if (!drawn.peer_name && report_summary(results, name).count) drawn.peer_name = name;
  }
  size_t longest_label = 24;
  size_t nth;
  json_array_foreach(results->records, nth, each) {
    const size_t length =
        strlen(record_text(each, "problem")) + strlen(record_text(each, "pinned"));
    longest_label = MAX(longest_label, MIN(length + 1, MAX_LABEL));
    drawn.full_scale = fmax(drawn.full_scale, value_of(&drawn, each));
  }
  if (drawn.peer_name) drawn.full_scale = fmin(ceil(4 * drawn.full_scale) / 4, LONGEST_RATIO);
  drawn.left = MARGIN + (int)(LETTER_WIDTH * (double)longest_label);
  return drawn;
}

static bool is_random_run(const report *results) {
  size_t nth;
  json_t *record;
  json_array_foreach(results->records, nth, record) {
    if (!json_object_get(record, "seed")) return false;
  }
  return true;
}

tw_status chart_write(const report *results, const char *path, tw_error *error) {
  chart drawn = measure_chart(results);
  if (drawn.peer_name && is_random_run(results)) {
    return distribution_write(results, drawn.peer_name, path, error);
  }
  const int bottom = TOP + ROW * (int)json_array_size(results->records);
  const int width = drawn.left + PLOT_WIDTH + FIGURES_WIDTH;
  svg_page page;
  TRY(svg_open(&page, width, bottom + MARGIN, "font-size='12' fill='#24292f'", error));
  drawn.svg = page.stream;
  draw_titles(&drawn, results);
  draw_grid(&drawn, bottom);
  size_t nth;
  json_t *record;
  json_array_foreach(results->records, nth, record) draw_row(&drawn, record, TOP + ROW * (int)nth);
  return svg_save(&page, path, error);
}
