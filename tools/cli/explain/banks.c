// Pictures of bank conflicts. docs/model.md gives the model of local memory behind them.
#include <stdio.h>

#include "common/numbers.h"
#include "explain/picture.h"

enum { BANKS = 32, WORD_BYTES = 4 };

typedef struct cost {
  uint32_t passes, fewest;
} cost;

// Serves `count` lanes from `first` on, and draws a row for each pass, from `row` down.
static uint32_t serve_lanes(const tw_inspected_access *made, uint32_t first, uint32_t count,
                            uint32_t row, picture *drawn) {
  int64_t queues[BANKS][BANKS];
  uint32_t lengths[BANKS] = {0};
  uint32_t passes = 0;
  for (uint32_t lane = first; lane < first + count; lane++) {
    if (made->offsets[lane] == TW_IDLE_LANE) continue;
    for (uint32_t byte = 0; byte < made->bytes; byte += WORD_BYTES) {
      const int64_t word = (made->offsets[lane] + byte) / WORD_BYTES;
      const uint32_t bank = word % BANKS;
      uint32_t pass = 0;
      while (pass < lengths[bank] && queues[bank][pass] != word) pass++;
      if (pass < lengths[bank]) continue;
      queues[bank][lengths[bank]++] = word;
      passes = MAX(passes, pass + 1);
      if (!drawn || row + pass >= PICTURE_EXTENT) continue;
      cell *shown = &drawn->cells[row + pass][bank];
      *shown = (cell){.hue = pass ? HUE_BAD : HUE_GOOD, .is_pale = lane % 2};
      snprintf(shown->label, sizeof shown->label, "%u", lane);
    }
  }
  return passes;
}

// Lanes take turns in groups that could just fill the banks.
static cost serve(const tw_inspected_access *made, picture *drawn) {
  const uint32_t group = MIN(BANKS * WORD_BYTES / MAX(made->bytes, WORD_BYTES), made->lanes);
  cost total = {0};
  for (uint32_t first = 0; first < made->lanes; first += group) {
    const uint32_t passes = serve_lanes(made, first, group, total.passes, drawn);
    total.passes += passes;
    total.fewest += passes > 0;
  }
  return total;
}

static void draw_access(const tw_inspected_access *made, const char *heading, const char *what,
                        picture *drawn) {
  const cost total = serve(made, drawn);
  char verdict[64] = "no bank conflict";
  if (total.passes > total.fewest)
    snprintf(verdict, sizeof verdict, "bank conflicts, %u passes for %u", total.passes,
             total.fewest);
  snprintf(drawn->title, sizeof drawn->title, "%s, %s of %u bytes a unit: %s", heading, what,
           made->bytes, verdict);
  snprintf(drawn->legend, sizeof drawn->legend,
           "A column for each bank, a row for each pass, and the first unit served there");
  drawn->rows = total.passes;
  drawn->cols = BANKS;
}

void draw_store_banks(const char *heading, const tw_inspected_operand *operand, picture *drawn) {
  if (!operand->store_count) return;
  const tw_inspected_access *worst = operand->stores;
  uint32_t most = 0;
  for (size_t nth = 0; nth < operand->store_count; nth++) {
    const uint32_t passes = serve(&operand->stores[nth], NULL).passes;
    if (passes > most) worst = &operand->stores[nth];
    most = MAX(most, passes);
  }
  draw_access(worst, heading, "the loader's worst store", drawn);
}

void draw_read_banks(const char *heading, const tw_inspected_operand *operand, picture *drawn) {
  if (!operand->read_name) return;
  char what[64];
  snprintf(what, sizeof what, "the tile's first %s", operand->read_name);
  draw_access(&operand->read, heading, what, drawn);
}
