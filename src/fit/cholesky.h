#ifndef TW_FIT_CHOLESKY_H
#define TW_FIT_CHOLESKY_H

#include <stdbool.h>
#include <stddef.h>

// Solves matrix * x = vector, and leaves x in `vector`. Reads and overwrites the lower triangle of
// the symmetric matrix. False if that is not positive definite.
bool tw_cholesky_solve(double *matrix, double *vector, size_t size);

#endif
