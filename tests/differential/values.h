// The values of a case's inputs, from the ordinary to the extremes of each type.
#ifndef TW_TESTS_VALUES_H
#define TW_TESTS_VALUES_H

#include "host_case.h"

// Fills each array that the call may read, from the case's seed.
void draw_values(host_case *host);

#endif
