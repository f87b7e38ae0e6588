// Asks a driver for the facts of a device.
#ifndef TW_RUNTIME_PROBE_H
#define TW_RUNTIME_PROBE_H

#include <tilewright/tilewright.h>

#include "device/profile.h"

// What building for a device depends on, and generating does not.
typedef struct tw_build_terms {
  const char *obstacle;  // see device/facts.h
  const char *options;
  size_t argument_bytes;
} tw_build_terms;

// `portable_only`, or $TILEWRIGHT_PORTABLE, leaves out every vendor feature.
tw_status tw_probe(cl_device_id device, bool portable_only, tw_profile *profile,
                   tw_build_terms *terms, tw_error *error);

#endif
