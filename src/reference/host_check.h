// Checks a result against plain C arithmetic.
// Known-answer runs, the tuner and the benchmark share it; the tests have a reference of their own.
#ifndef TW_REFERENCE_HOST_CHECK_H
#define TW_REFERENCE_HOST_CHECK_H

#include "reference/host_data.h"

// Checks the result of one call: no poison is left anywhere, and about `samples` elements, edges
// among them, are right (all of them, if there are no more). `relative_error` is the norm of their
// error over their norm, also if some are wrong. TW_WRONG_RESULT names the first element that is
// wrong.
tw_status tw_host_data_check(const tw_host_data *data, const void *result, size_t samples,
                             double *relative_error, tw_error *error);

// Checks that the call left alone what lies between the output's rows and matrices.
// It overwrites the elements in `result`.
tw_status tw_host_data_check_gaps(const tw_host_data *data, void *result, tw_error *error);

// Halves alpha until typical results fit the output's type. Saturated ones would hide any error.
tw_status tw_host_data_fit_alpha(tw_host_data *data, tw_error *error);

#endif
