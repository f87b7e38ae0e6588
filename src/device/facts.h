// From what a driver says of a device to its profile.
#ifndef TW_DEVICE_FACTS_H
#define TW_DEVICE_FACTS_H

#include "device/profile.h"

// The answers to OpenCL's queries. A vendor's are 0 without its extension.
typedef struct tw_device_facts {
  const char *name;
  const char *extensions;
  const char *driver_version;
  bool is_cpu;
  bool is_embedded;
  bool is_little_endian;
  bool has_only_short_loops;  // the user vouches for that, in order to test a driver
  uint32_t vendor_id;
  uint32_t compute_units;
  uint32_t clock_mhz;
  uint32_t float_width;
  size_t max_units;
  uint64_t local_bytes;
  uint64_t cache_bytes;
  uint64_t memory_bytes;
  size_t argument_bytes;  // that a kernel may take
  uint32_t nvidia_major, nvidia_minor;
  uint32_t amd_wavefront;
  size_t intel_sub_group_sizes[16];
} tw_device_facts;

bool tw_facts_have_extension(const tw_device_facts *facts, const char *name);
tw_profile tw_profile_of_facts(const tw_device_facts *facts);
// Why no kernel of ours would be right there, or NULL.
const char *tw_facts_obstacle(const tw_device_facts *facts);
// What its driver needs beside a kernel's own build options. It is empty, or starts with a space.
const char *tw_facts_build_options(const tw_device_facts *facts);

void tw_profile_drop_features(tw_profile *profile, uint32_t features);

#endif
