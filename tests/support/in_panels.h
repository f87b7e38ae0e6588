// Runs a case whose config pins a pack, with so small a workspace that it takes several panels.
#ifndef TW_TESTS_IN_PANELS_H
#define TW_TESTS_IN_PANELS_H

#include "harness.h"

// Like run_case. The workspace has `share` of what one panel would need, or the least that will do.
// It starts as NaN, and a write past its end is a wrong result. `panels` may be NULL.
tw_status run_in_panels(const test_device *device, const matmul_case *spec, double share,
                        uint64_t *panels, tw_error *error);

#endif
