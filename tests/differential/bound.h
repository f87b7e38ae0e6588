// The tables of "Error bounds" in docs/quantised.md, for one case.
#ifndef TW_TESTS_BOUND_H
#define TW_TESTS_BOUND_H

#include "subject.h"

typedef struct bound {
  tw_dtype arithmetic;  // of the epilogue: f32, f64, or i32 where it is exact
  bool integer_sums;
  double constant, per_product, per_short_product;  // the parts of r
  double underflow;                                 // t
  // Whether an infinity and a NaN may stand for each other, as they may with scales.
  bool mixes_non_finite;
  bool drops_subnormals;   // before they meet an infinity
  tw_dtype rounded_to[2];  // the narrower type that A and B may take, if any
  bool in_bytes[2];        // they may be rounded to blocks of i8
} bound;

bound bound_of(const subject *kernel, const host_case *host);

// r, for a sum of so many products.
double relative_bound(const bound *limits, size_t products);

#endif
