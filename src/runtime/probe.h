// Asks a driver for the facts of a device.
#ifndef TW_RUNTIME_PROBE_H
#define TW_RUNTIME_PROBE_H

#include <tilewright/tilewright.h>

#include "device/profile.h"

// `portable_only`, or $TILEWRIGHT_PORTABLE, leaves out every vendor feature.
tw_status tw_probe(cl_device_id device, bool portable_only, tw_profile *profile, tw_error *error);

#endif
