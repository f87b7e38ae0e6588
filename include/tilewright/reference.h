// Test data for a problem, and a check of its result against plain arithmetic on the host.
// Needs no OpenCL header.
#ifndef TILEWRIGHT_REFERENCE_H
#define TILEWRIGHT_REFERENCE_H

#include <stddef.h>
#include <stdint.h>

#include <tilewright/problem.h>
#include <tilewright/status.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tw_reference tw_reference;

typedef enum tw_fill {
  TW_FILL_SMALL_INTEGERS = 0,  // sums are whole, so a product that is dropped shows at any k
  TW_FILL_RANDOM = 1,          // uniform in (-1, 1); integer types use their whole range
} tw_fill;

// The same problem, fill and seed give the same data. The problem needs no buffers, and must have
// no epilogue_source. Its config text must outlive the reference.
TW_API tw_status tw_reference_create(const tw_problem *problem, tw_fill fill, uint64_t seed,
                                     tw_reference **reference, tw_error *error);
TW_API void tw_reference_destroy(tw_reference *reference);

// The problem with its types, strides and batch extents spelled out. A copy needs only buffers.
TW_API const tw_problem *tw_reference_problem(const tw_reference *reference);

// What a role's buffer must hold before the call: NULL, with a size of 0, for one that is not in
// use. An output that the call does not read holds NaNs, or other values that the check notices.
TW_API const void *tw_reference_data(const tw_reference *reference, tw_role role, size_t *size);

// Takes the whole of the output's buffer after one call. Checks that every element was written, and
// that about `samples` of them, edges included, are within the error bound; SIZE_MAX checks all.
// TW_WRONG_RESULT names the first that is not. `relative_error`, if not NULL, gets the norm of
// their error over their norm either way.
TW_API tw_status tw_reference_check(const tw_reference *reference, const void *result,
                                    size_t samples, double *relative_error, tw_error *error);

#ifdef __cplusplus
}
#endif
#endif
