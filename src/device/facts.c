#include "device/facts.h"

#include <stdlib.h>

#include "base/lines.h"
#include "base/numbers.h"
#include "platform/strings.h"

enum { VENDOR_AMD = 0x1002, VENDOR_INTEL = 0x8086, CPU_CORE_GB_PER_S = 10 };

bool tw_facts_have_extension(const tw_device_facts *facts, const char *name) {
  tw_slice rest = tw_slice_of(facts->extensions);
  for (bool more = true; more;) {
    tw_slice word;
    more = tw_slice_split(&rest, ' ', &word);
    if (tw_slice_is(word, name)) return true;
  }
  return false;
}

// A built-in profile gives the figures that OpenCL does not report, but none of its features.
static tw_profile modelled_on(const char *name) {
  tw_profile profile = *tw_profile_builtin(name);
  profile.features = 0;
  return profile;
}

static tw_profile cpu_profile(const tw_device_facts *facts) {
  tw_profile profile = modelled_on("cpu");
  profile.vector_bytes = facts->float_width >= 16 ? 64 : facts->float_width >= 8 ? 32 : 16;
#ifdef __aarch64__
  profile.unit_registers = 32;
#else
  profile.unit_registers = profile.vector_bytes == 64 ? 32 : 16;
#endif
  profile.flops_per_clock = profile.vector_bytes;
  profile.bandwidth_gb_per_s = CPU_CORE_GB_PER_S * profile.compute_units;
  if (facts->cache_bytes >= 1024) profile.cache_kib = TW_MIN(facts->cache_bytes / 1024, 1 << 22);
  if (facts->intel_sub_group_sizes[0]) profile.features |= TW_FEATURE_SUB_GROUPS;
  return profile;
}

static const char *nvidia_model(unsigned sm) {
  if (sm >= 120) return "blackwell-rtx";
  if (sm >= 100) return "blackwell";
  if (sm >= 90) return "h100";
  if (sm == 86 || sm == 89) return "ada";
  return sm >= 80 ? "a100" : "turing";
}

static tw_profile nvidia_profile(const tw_device_facts *facts) {
  // The driver of CUDA 12.5. Older ones build tensor maps differently, and are untried.
  enum { FIRST_DRIVER_FOR_TENSOR_MAPS = 555 };
  const unsigned sm = 10 * facts->nvidia_major + facts->nvidia_minor;
  tw_profile profile = modelled_on(nvidia_model(sm));
  if (sm >= 70) profile.features |= TW_FEATURE_PTX;
  if (sm == 75) profile.features |= TW_FEATURE_TURING_TENSOR_CORES;
  if (sm >= 80)
    profile.features |= TW_FEATURE_LARGE_LOCAL | TW_FEATURE_CP_ASYNC | TW_FEATURE_TENSOR_CORES;
  if (sm >= 89) profile.features |= TW_FEATURE_FP8_TENSOR_CORES;
  if (sm == 90) profile.features |= TW_FEATURE_GROUP_TENSOR_CORES;
  if (sm == 90 && strtol(facts->driver_version, NULL, 10) >= FIRST_DRIVER_FOR_TENSOR_MAPS)
    profile.features |= TW_FEATURE_TMA;
  return profile;
}

static tw_profile amd_profile(const tw_device_facts *facts) {
  static const struct {
    const char *prefix;
    const char *model;
    uint32_t feature;
  } FAMILIES[] = {
      {"gfx908", "mi300", TW_FEATURE_CDNA_MATRIX},
      {"gfx90a", "mi300", TW_FEATURE_CDNA_MATRIX},
      {"gfx94", "mi300", TW_FEATURE_CDNA_MATRIX},
      {"gfx95", "mi300", TW_FEATURE_CDNA_MATRIX},
      {"gfx11", "rdna3", TW_FEATURE_RDNA3_MATRIX},
      {"gfx120", "rdna4", TW_FEATURE_RDNA4_MATRIX},
      {"gfx10", "rdna2"},
  };
  // Mesa reports no wavefront, and may give no number in the name.
  tw_profile profile = modelled_on(facts->amd_wavefront == 32 ? "rdna2" : "gcn");
  for (size_t nth = 0; nth < TW_COUNT(FAMILIES); nth++) {
    if (!strstr(facts->name, FAMILIES[nth].prefix)) continue;
    profile = modelled_on(FAMILIES[nth].model);
    if (facts->amd_wavefront == profile.plane_dim) profile.features |= FAMILIES[nth].feature;
  }
  if (facts->amd_wavefront == 32 || facts->amd_wavefront == 64) {
    profile.plane_dim = facts->amd_wavefront;
    if (tw_facts_have_extension(facts, "cl_khr_subgroups"))
      profile.features |= TW_FEATURE_SUB_GROUPS;
  }
  return profile;
}

static bool has_intels_gpu_driver(const tw_device_facts *facts) {
  return facts->vendor_id == VENDOR_INTEL && !facts->is_cpu && facts->intel_sub_group_sizes[0] &&
         !strstr(facts->name, "Mesa");
}

static tw_profile intel_profile(const tw_device_facts *facts, uint32_t *compute_units) {
  size_t narrowest = SIZE_MAX;
  for (size_t nth = 0; nth < TW_COUNT(facts->intel_sub_group_sizes); nth++) {
    const size_t size = facts->intel_sub_group_sizes[nth];
    if (size) narrowest = TW_MIN(narrowest, size);
  }
  const bool has_dpas =
      tw_facts_have_extension(facts, "cl_intel_subgroup_matrix_multiply_accumulate");
  const bool is_before_xe = facts->max_units <= 256;
  tw_profile profile = modelled_on(narrowest == 16 ? "intel-pvc"
                                   : has_dpas      ? "intel-arc"
                                   : is_before_xe  ? "intel-gen9"
                                                   : "intel-xe-lp");
  // Intel's driver counts vector engines, but a work-group runs on a core of several. Others count
  // cores.
  if (has_intels_gpu_driver(facts)) *compute_units /= narrowest == 16 || is_before_xe ? 8 : 16;
  if (narrowest != 8 && narrowest != 16) return profile;
  // Only at that width has a unit all of the 128 registers, and is `dpas` defined.
  profile.plane_dim = narrowest;
  profile.features |= TW_FEATURE_SUB_GROUPS | (has_dpas ? TW_FEATURE_XMX : 0);
  return profile;
}

static tw_profile family_profile(const tw_device_facts *facts, uint32_t *compute_units) {
  if (facts->is_cpu) return cpu_profile(facts);
  if (facts->nvidia_major) return nvidia_profile(facts);
  if (facts->vendor_id == VENDOR_AMD) return amd_profile(facts);
  if (facts->vendor_id == VENDOR_INTEL) return intel_profile(facts, compute_units);
  if (strcasestr(facts->name, "mali") || strcasestr(facts->name, "immortalis")) {
    return modelled_on("mali");
  }
  if (strcasestr(facts->name, "adreno")) return modelled_on("adreno");
  return modelled_on(strcasestr(facts->name, "apple") ? "apple" : "portable-gpu");
}

void tw_profile_drop_features(tw_profile *profile, uint32_t features) {
  profile->features &= ~features;
  if (!(profile->features & TW_FEATURE_LARGE_LOCAL)) {
    profile->large_local_bytes = profile->local_bytes;
  }
}

tw_profile tw_profile_of_facts(const tw_device_facts *facts) {
  uint32_t compute_units = facts->compute_units;
  tw_profile profile = family_profile(facts, &compute_units);
  const tw_slice name = tw_slice_trim(tw_slice_of(facts->name));
  memset(profile.name, 0, sizeof profile.name);
  memcpy(profile.name, name.data, TW_MIN(name.length, sizeof profile.name - 1));
  compute_units = TW_MAX(compute_units, 1);
  const uint64_t bandwidth =
      (uint64_t)profile.bandwidth_gb_per_s * compute_units / profile.compute_units;
  profile.bandwidth_gb_per_s = TW_MAX(bandwidth, 1);
  profile.compute_units = compute_units;
  // Some drivers report a clock of 0 or 1.
  if (facts->clock_mhz >= 100) profile.clock_mhz = facts->clock_mhz;
  profile.max_units = TW_MIN(facts->max_units, 1 << 16);
  profile.local_bytes = TW_MIN(facts->local_bytes, 1 << 30);
  while (profile.plane_dim > TW_MAX(profile.max_units, 1)) profile.plane_dim /= 2;
  if (tw_facts_have_extension(facts, "cl_khr_fp64")) profile.features |= TW_FEATURE_F64;
  tw_profile_drop_features(&profile, 0);
  return profile;
}

const char *tw_facts_obstacle(const tw_device_facts *facts) {
  if (!facts->is_little_endian) return "is big-endian";
  // Seen on Mesa 22.3. A kernel's proof is too small to meet that limit.
  if (strstr(facts->name, "llvmpipe") && !facts->has_only_short_loops)
    return "silently ends a kernel's loops after 65,535 rounds";
  if (facts->is_embedded && !tw_facts_have_extension(facts, "cles_khr_int64"))
    return "has no 64-bit integers (cles_khr_int64)";
  return NULL;
}

const char *tw_facts_build_options(const tw_device_facts *facts) {
  // Otherwise a kernel's offsets into a buffer wrap at 4 GiB.
  return has_intels_gpu_driver(facts) && facts->memory_bytes > UINT32_MAX
             ? " -cl-intel-greater-than-4GB-buffer-required"
             : "";
}
