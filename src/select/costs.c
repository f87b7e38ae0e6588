#include "select/costs.h"

#include "slots/tile.h"

#define DESCRIBE(name) {#name, TW_FITTED_##name},
const tw_term_info tw_terms[TW_TERM_COUNT] = {TW_GPU_TERMS(DESCRIBE) TW_CPU_TERMS(DESCRIBE)};

bool tw_next_family(tw_family *family) {
  if (family->seed) {
    family->seed++;
    family->first_cost += TW_FAMILY_COSTS;
  } else {
    *family = (tw_family){tw_tile_at(0), tw_tile_at(0)->seeds, TW_TERM_COUNT};
  }
  while (!family->seed || !family->seed->why) {
    family->tile = tw_tile_at(tw_tile_row(family->tile) + 1);
    if (!family->tile) return false;
    family->seed = family->tile->seeds;
  }
  return true;
}
