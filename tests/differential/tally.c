#include "tally.h"

#include <inttypes.h>
#include <stdio.h>

// From so many kernels on, chance cannot leave out a whole kind of them.
enum { MANY_KERNELS = 48 };

static bool reaches_floors(const tally *counts, uint64_t cases_per_kernel) {
  const uint64_t drawn = counts->kernels_drawn;
  const bool is_long = drawn >= MANY_KERNELS;
  const struct {
    const char *name;
    uint64_t count, floor;
  } floors[] = {
      // A device without f64 refuses one in nine.
      {"kernels", counts->kernels, drawn ? drawn - drawn / 6 : 1},
      {"cases", counts->cases, counts->kernels * (cases_per_kernel - cases_per_kernel / 10)},
      {"tight elements", counts->tight_elements,
       drawn > 1 ? counts->elements / 3 + 100 * counts->cases : 0},
      {"kernels with matrix tiles", counts->matrix_kernels, is_long ? drawn / 16 : 0},
      {"kernels that can split k", counts->split_kernels, is_long ? drawn / 16 : 0},
      {"kernels with a pack", counts->packing_kernels, is_long ? drawn / 16 : 0},
      {"kernels with partitions along k", counts->kernels_along_k, is_long ? drawn / 48 : 0},
      {"cases in panels", counts->cases_in_panels, is_long ? counts->cases / 200 : 0},
      {"tuning entries followed", counts->entries_followed, is_long ? drawn / 48 : 0},
  };
  bool reached = true;
  for (size_t nth = 0; nth < sizeof floors / sizeof floors[0]; nth++) {
    if (floors[nth].count >= floors[nth].floor) continue;
    printf("too few %s: %" PRIu64 ", below the floor of %" PRIu64 "\n", floors[nth].name,
           floors[nth].count, floors[nth].floor);
    reached = false;
  }
  return reached;
}

bool report_tally(const tally *counts, uint64_t cases_per_kernel) {
  const struct {
    const char *name;
    uint64_t count;
  } rows[] = {
      {"kernels", counts->kernels},
      {"  with matrix tiles", counts->matrix_kernels},
      {"  that can split k", counts->split_kernels},
      {"  with a pack", counts->packing_kernels},
      {"  with partitions along k", counts->kernels_along_k},
      {"  with two consumers", counts->kernels_in_turns},
      {"  with a tuning entry", counts->entries},
      {"  that follow their entry", counts->entries_followed},
      {"cases", counts->cases},
      {"  with room only for panels", counts->cases_in_panels},
      {"elements compared", counts->elements},
      {"  within a tight range", counts->tight_elements},
      {"refused keys", counts->refused_keys},
      {"refused kernels", counts->refused_kernels},
      {"refused cases", counts->refused_cases},
      {"wrong elements", counts->wrong_elements},
      {"wrong cases", counts->wrong_cases},
      {"failed kernels", counts->failed_kernels},
  };
  for (size_t nth = 0; nth < sizeof rows / sizeof rows[0]; nth++)
    printf("%-28s %12" PRIu64 "\n", rows[nth].name, rows[nth].count);
  return reaches_floors(counts, cases_per_kernel) && counts->failed_kernels == 0;
}
