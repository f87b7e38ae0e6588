#include "epilogues.h"

#define HEAD(T) #T " epilogue(" #T " value, uint row, uint col) "
#define IN_BOTH_TYPES(SOURCE) SOURCE(float), SOURCE(double)

#define MASK(T) HEAD(T) "{ return col > row ? -INFINITY : value; }"
static double mask(double value, size_t row, size_t col) { return col > row ? -INFINITY : value; }

#define PLACE(T) HEAD(T) "{ return value + ((int)(row % 7) - (int)(col % 5)); }"
static double add_place(double value, size_t row, size_t col) {
  return value + ((double)(row % 7) - (double)(col % 5));
}

// These two use names that a kernel might.
#define MACROS(T)                                                       \
  "#ifndef STAGES\n#define STAGES 10\n#endif\n#define TILE_M 2\n" HEAD( \
      T) "{ return value * (row % TILE_M ? STAGES : 1); }"
static double scale_odd_rows(double value, size_t row, size_t col) {
  (void)col;
  return row % 2 ? value * 10 : value;
}

#define FUNCTIONS(T)                                                      \
  "\xEF\xBB\xBFtypedef " #T                                               \
  " place;\n"                                                             \
  "place activate(place x, place most) { return x > most ? most : x; }\n" \
  "static inline " HEAD(T) "{ return activate(value, 6 + col % 3); }"
static double cap(double value, size_t row, size_t col) {
  (void)row;
  const double most = (double)(6 + col % 3);
  return value > most ? most : value;
}

const user_epilogue *draw_user_epilogue(dice *roll) {
  static const user_epilogue EPILOGUES[] = {
      {"mask", IN_BOTH_TYPES(MASK), mask},
      {"place", IN_BOTH_TYPES(PLACE), add_place},
      {"macros", IN_BOTH_TYPES(MACROS), scale_odd_rows},
      {"functions", IN_BOTH_TYPES(FUNCTIONS), cap},
  };
  return &ONE_OF(roll, EPILOGUES);
}
