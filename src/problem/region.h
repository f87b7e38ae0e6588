// Which bytes of which buffer a resolved problem touches.
#ifndef TW_PROBLEM_REGION_H
#define TW_PROBLEM_REGION_H

#include <stdbool.h>

#include <tilewright/problem.h>

#define TW_ROLE_COUNT (TW_ROLE_LAST_ARGUMENT + 1)
// Those whose buffers are fields of tw_problem itself. The others' are in its annexes.
#define TW_OWN_ROLE_COUNT (TW_ROLE_B_ZERO_POINTS + 1)

// The part of a buffer that a problem touches. Both ends are 0 if it touches none.
typedef struct tw_span {
  tw_buffer buffer;
  size_t begin_byte;
  size_t end_byte;
} tw_span;

// Where a role's values lie. Each number counts steps of tw_dtype_unit_bytes.
typedef struct tw_region {
  tw_buffer buffer;
  tw_dtype dtype;  // TW_DTYPE_DEFAULT: the role is not in use, and the region is empty
  size_t offset;
  size_t extents[4];  // along a slice, across slices, and the two batch dimensions
  size_t strides[4];
} tw_region;

// One past the region's last byte, or 0 if it is empty. False if that overflows.
bool tw_region_end(const tw_region *region, size_t *end_byte);
// Where the nth slice starts, counting through one matrix of the batch after another.
size_t tw_region_slice(const tw_region *region, size_t nth);

// The same bytes as real numbers, where they are complex.
tw_region tw_region_in_parts(tw_region region);

static inline bool tw_has_alpha(const tw_problem *problem) {
  return problem->alpha != 0 || problem->alpha_imaginary != 0;
}

static inline bool tw_has_beta(const tw_problem *problem) {
  return problem->beta != 0 || problem->beta_imaginary != 0;
}

// These take a resolved problem. A region, unlike a span, does not depend on alpha and beta.
tw_region tw_problem_region(const tw_problem *problem, tw_role role);
// The steps from the start of a role's matrix to what goes with this row and column of the output.
// Both start whole blocks of any scales, and whole bytes.
size_t tw_region_distance(const tw_problem *problem, tw_role role, size_t row, size_t col);
// Gives how many it fills in. The later roles are not in use.
tw_role tw_problem_spans(const tw_problem *problem, tw_span spans[TW_ROLE_COUNT]);
// For a role below TW_OWN_ROLE_COUNT.
tw_buffer *tw_problem_buffer(tw_problem *problem, tw_role role);
size_t *tw_problem_offset(tw_problem *problem, tw_role role);
// What stands for a role's first coordinate in the batch; NULL for the product's own.
const tw_index *tw_index_of(const tw_problem *problem, tw_role role);
// Whether C and D are the same elements of the same buffer.
bool tw_problem_is_in_place(const tw_problem *problem);
// Whether the call leaves the output as it is: no elements, or D = 1 * C in place.
bool tw_problem_is_noop(const tw_problem *problem);

const char *tw_role_name(tw_role role);  // as the caller spells it: "a", "b_scaling.scales"

#endif
