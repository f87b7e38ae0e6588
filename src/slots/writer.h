// The writer slot: how a plane's sums reach global memory, patch by patch. Each variant is one
// descriptor in writers/, and one row in src/meson.build. Its fragment meets
// templates/writer/contract.cl.
#ifndef TW_SLOTS_WRITER_H
#define TW_SLOTS_WRITER_H

#include "slots/kernel_parts.h"
#include "variants.h"

typedef struct tw_writer {
  const char *name;
  const char *fragment;
  bool gathers;      // a patch in local memory, from every lane
  bool uses_engine;  // to store it
  // Validates and sizes that patch, whose `slices` and `length` are known. NULL if there is none.
  tw_status (*derive)(tw_kernel *kernel, tw_error *error);
} tw_writer;

#define TW_DECLARE_WRITER(name, NAME) extern const tw_writer tw_writer_##name;
TW_WRITER_ROWS(TW_DECLARE_WRITER)

const tw_writer *tw_writer_at(uint32_t row);  // NULL past the last
uint32_t tw_writer_row_for(bool gathers, bool uses_engine);

tw_status tw_derive_writer(tw_kernel *kernel, tw_error *error);

#endif
