#include "fit/cholesky.h"

#include <math.h>

bool tw_cholesky_solve(double *matrix, double *vector, size_t size) {
  for (size_t row = 0; row < size; row++) {
    double *own = &matrix[row * size];
    for (size_t col = 0; col <= row; col++) {
      const double *other = &matrix[col * size];
      double rest = own[col];
      for (size_t nth = 0; nth < col; nth++) rest -= own[nth] * other[nth];
      if (col == row && !(rest > 0)) return false;
      own[col] = col == row ? sqrt(rest) : rest / other[col];
    }
    for (size_t col = 0; col < row; col++) vector[row] -= own[col] * vector[col];
    vector[row] /= own[row];
  }
  for (size_t row = size; row-- > 0;) {
    vector[row] /= matrix[row * size + row];
    for (size_t col = 0; col < row; col++) vector[col] -= matrix[row * size + col] * vector[row];
  }
  return true;
}
