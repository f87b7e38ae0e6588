// Pictures of bank conflicts. docs/model.md gives the model of local memory behind them.
#include <stdio.h>

#include "base/numbers.h"
#include "explain_picture.h"
#include "slots/slots.h"
#include "slots/stage_map.h"

// With runs of one element, mma's places count words along k.
#define INLINE static inline
#define uint uint32_t
#define LHS_RUN 1
#define RHS_RUN 1
#include "templates/tile/mma_layout.cl"

enum { BANKS = 32, WORD_BYTES = 4, WIDEST_ACCESS = 16, MOST_LANES = 64, IDLE = -1 };

// What the lanes of a plane touch in one instruction.
typedef struct access {
  uint32_t lanes, bytes;  // for each lane
  int64_t offsets[MOST_LANES];
} access;

typedef struct cost {
  uint32_t passes, fewest;
} cost;

static access new_access(const tw_kernel *kernel, const tw_operand *operand, uint32_t elements) {
  const uint32_t bytes = elements * tw_element_bytes(operand->config.stage_dtype);
  return (access){kernel->own.plane_dim, .bytes = TW_MIN(bytes, WIDEST_ACCESS)};
}

static uint32_t offset_of(const tw_operand *operand, place element) {
  return swizzle(tw_locate(operand, element), operand->config.swizzle);
}

// Serves `count` lanes from `first` on, and draws a row for each pass, from `row` down.
static uint32_t serve_lanes(const access *made, uint32_t first, uint32_t count, uint32_t row,
                            picture *drawn) {
  int64_t queues[BANKS][BANKS];
  uint32_t lengths[BANKS] = {0};
  uint32_t passes = 0;
  for (uint32_t lane = first; lane < first + count; lane++) {
    if (made->offsets[lane] == IDLE) continue;
    for (uint32_t byte = 0; byte < made->bytes; byte += WORD_BYTES) {
      const int64_t word = (made->offsets[lane] + byte) / WORD_BYTES;
      const uint32_t bank = word % BANKS;
      uint32_t pass = 0;
      while (pass < lengths[bank] && queues[bank][pass] != word) pass++;
      if (pass < lengths[bank]) continue;
      queues[bank][lengths[bank]++] = word;
      passes = TW_MAX(passes, pass + 1);
      if (!drawn || row + pass >= PICTURE_EXTENT) continue;
      cell *shown = &drawn->cells[row + pass][bank];
      *shown = (cell){.hue = pass ? HUE_BAD : HUE_GOOD, .is_pale = lane % 2};
      snprintf(shown->label, sizeof shown->label, "%u", lane);
    }
  }
  return passes;
}

// Lanes take turns in groups that could just fill the banks.
static cost serve(const access *made, picture *drawn) {
  const uint32_t group = TW_MIN(BANKS * WORD_BYTES / TW_MAX(made->bytes, WORD_BYTES), made->lanes);
  cost total = {0};
  for (uint32_t first = 0; first < made->lanes; first += group) {
    const uint32_t passes = serve_lanes(made, first, group, total.passes, drawn);
    total.passes += passes;
    total.fewest += passes > 0;
  }
  return total;
}

static void draw_access(const access *made, const tw_operand *operand, const char *what,
                        picture *drawn) {
  const cost total = serve(made, drawn);
  char verdict[64] = "no bank conflict";
  if (total.passes > total.fewest)
    snprintf(verdict, sizeof verdict, "bank conflicts, %u passes for %u", total.passes,
             total.fewest);
  snprintf(drawn->title, sizeof drawn->title, "%s, %s of %u bytes a unit: %s", operand->name, what,
           made->bytes, verdict);
  snprintf(drawn->legend, sizeof drawn->legend,
           "A column for each bank, a row for each pass, and the first unit served there");
  drawn->rows = total.passes;
  drawn->cols = BANKS;
}

static bool has_banks(const tw_kernel *kernel, const tw_operand *operand) {
  return !kernel->is_on_cpu && kernel->own.plane_dim > 1 && operand->transfer != TW_TRANSFER_NONE;
}

void draw_store_banks(const tw_kernel *kernel, const tw_operand *operand, picture *drawn) {
  if (!has_banks(kernel, operand) || !tw_moves_lines(operand)) return;
  const tw_walk_plan walk = tw_walk_plan_of(kernel, operand);
  access worst = {0};
  uint32_t most = 0;
  for (uint32_t nth = 0; nth < operand->tasks * walk.shape.planes; nth++) {
    access store = new_access(kernel, operand, operand->piece);
    const uint32_t first_unit = nth % walk.shape.planes * store.lanes;
    for (uint32_t lane = 0; lane < store.lanes; lane++) {
      place line;
      const bool has_line = tw_find_line(&walk, first_unit + lane, nth / walk.shape.planes, &line);
      store.offsets[lane] = has_line ? (int64_t)offset_of(operand, line) : IDLE;
    }
    const uint32_t passes = serve(&store, NULL).passes;
    if (passes > most) worst = store;
    most = TW_MAX(most, passes);
  }
  draw_access(&worst, operand, "the loader's worst store", drawn);
}

static place mma_word(const tw_operand *operand, uint32_t lane, uint32_t word) {
  const place lhs = matrix_lhs_place(lane, word);
  const place rhs = matrix_rhs_place(lane, word);
  return operand->side == TW_LHS ? place_at(lhs.row, lhs.col * operand->run)
                                 : place_at(rhs.row * operand->run, rhs.col);
}

static place first_read(const tw_kernel *kernel, const tw_operand *operand, uint32_t lane) {
  const tw_config *config = &kernel->own;
  if (operand->uses_ldmatrix) {
    const place slice = place_in_slice(lane % 8, 0, operand->config.stage_layout == TW_COL_MAJOR);
    return place_add(mma_word(operand, 0, lane / 8), slice);
  }
  if (config->tile == TW_TILE_MMA) return mma_word(operand, lane, 0);
  const uint32_t down = lane / config->lanes_n;
  const bool is_vecmat = config->tile == TW_TILE_VECMAT;
  const uint32_t row = is_vecmat ? 0 : down * config->tile_m / config->lanes_m;
  const uint32_t col = lane % config->lanes_n * config->tile_n / config->lanes_n;
  const uint32_t depth =
      is_vecmat ? down * config->tile_k * config->lanes_n / config->plane_dim : 0;
  return operand->side == TW_LHS ? place_at(row, depth) : place_at(depth, col);
}

void draw_read_banks(const tw_kernel *kernel, const tw_operand *operand, picture *drawn) {
  if (!has_banks(kernel, operand) || kernel->own.tile > TW_TILE_MMA) return;
  access read = new_access(kernel, operand, operand->uses_ldmatrix ? WIDEST_ACCESS : operand->read);
  for (uint32_t lane = 0; lane < read.lanes; lane++)
    read.offsets[lane] = offset_of(operand, first_read(kernel, operand, lane));
  draw_access(&read, operand,
              operand->uses_ldmatrix ? "the tile's first ldmatrix" : "the tile's first read",
              drawn);
}
