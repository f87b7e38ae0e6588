// From what a driver says of a device to its profile.
#ifndef TW_RUNTIME_PROBE_H
#define TW_RUNTIME_PROBE_H

#include <tilewright/tilewright.h>

#include "cache/key.h"
#include "device/profile.h"

// The answers to OpenCL's queries. A vendor's are 0 without its extension.
typedef struct tw_device_facts {
  const char *name;
  const char *extensions;
  cl_device_type type;
  cl_uint vendor_id;
  cl_uint compute_units;
  cl_uint clock_mhz;
  cl_uint float_width;
  size_t max_units;
  cl_ulong local_bytes;
  cl_ulong cache_bytes;
  cl_uint nvidia_major, nvidia_minor;
  cl_uint amd_wavefront;
  size_t intel_sub_group_sizes[16];
} tw_device_facts;

tw_profile tw_profile_of_facts(const tw_device_facts *facts);

// `portable_only`, or $TILEWRIGHT_PORTABLE, leaves out every vendor feature.
tw_status tw_probe(cl_device_id device, bool portable_only, tw_profile *profile, tw_error *error);

void tw_profile_drop_features(tw_profile *profile, uint32_t features);

// Differs between any two set-ups that might not run each other's binaries.
tw_status tw_driver_key(cl_device_id device, tw_key *key, tw_error *error);

#endif
