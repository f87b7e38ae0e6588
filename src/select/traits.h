// What is true of a problem in one orientation, and so which seeds serve it.
#ifndef TW_SELECT_TRAITS_H
#define TW_SELECT_TRAITS_H

#include "select/request.h"

// With the pins in the kernel's own terms.
typedef struct tw_orientation {
  tw_signature signature;
  tw_pins pins;
  uint32_t traits;
  const struct tw_tile *main_tile;
  bool is_allowed;
  bool is_natural;  // it gives the kernel a row-major output
} tw_orientation;

void tw_orient(const tw_request *request, bool swap, tw_orientation *way);

#endif
