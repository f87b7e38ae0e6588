// Callers' epilogues, each in OpenCL C and in C.
#ifndef TW_TESTS_EPILOGUES_H
#define TW_TESTS_EPILOGUES_H

#include "dice.h"

typedef struct user_epilogue {
  const char *name;
  const char *f32_source, *f64_source;
  // It never decreases with `value`, and rounds at most once, so it maps a range to a range.
  double (*apply)(double value, size_t row, size_t col);
} user_epilogue;

const user_epilogue *draw_user_epilogue(dice *roll);

#endif
