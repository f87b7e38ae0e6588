#include "reference/product_arrays.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/random.h"
#include "problem/codec.h"

tw_status tw_check_products_can_be_drawn(const tw_problem *problem, tw_error *error) {
  const tw_index *index = tw_index_of(problem, TW_ROLE_D);
  if (!index) return TW_OK;
  tw_problem all = *problem;
  all.indexing = NULL;
  all.batch[0] = index->count;
  if (index->count >= problem->batch[0] && tw_problem_resolve(&all, &all, NULL) == TW_OK)
    return TW_OK;
  return TW_FAIL(error, TW_INVALID_ARGUMENT,
                 "the host can draw the output's indices only among at least batch[0] matrices "
                 "that do not overlap");
}

static void draw_ends(const tw_problem *problem, const tw_region *region, uint64_t *random,
                      int32_t *ends) {
  const size_t groups = TW_MAX(problem->batch[0], 1);
  for (size_t nth = 0; nth < groups; nth++) ends[tw_region_slice(region, nth)] = 0;
  for (size_t row = 0; row < problem->m; row++)
    ends[tw_region_slice(region, tw_random(random) % groups)]++;
  for (size_t nth = 1; nth < groups; nth++)
    ends[tw_region_slice(region, nth)] += ends[tw_region_slice(region, nth - 1)];
}

void tw_draw_product_array(const tw_problem *problem, tw_role role, uint64_t *random, void *bytes) {
  const tw_region region = tw_region_in_parts(tw_problem_region(problem, role));
  if (role == TW_ROLE_ENDS) {
    draw_ends(problem, &region, random, bytes);
    return;
  }
  const tw_index *index =
      role < TW_ROLE_ALPHAS ? tw_index_of(problem, role - TW_ROLE_A_INDICES) : NULL;
  // Counting down from anywhere, products take different matrices for as long as there are any.
  const size_t first = index ? tw_random(random) % index->count : 0;
  for (size_t nth = 0; nth < problem->batch[0] * problem->batch[1]; nth++) {
    const size_t turn = role == TW_ROLE_OUT_INDICES ? nth / problem->batch[1] : nth;
    const size_t value = index ? (first + index->count - turn % index->count) % index->count
                               : (nth + role - TW_ROLE_ALPHAS + 1) % 3;
    for (size_t part = 0; part < region.extents[0]; part++)
      tw_encode(region.dtype, bytes, tw_region_slice(&region, nth) + part, (double)(value >> part));
  }
}
