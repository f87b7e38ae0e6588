#include "device/facts.h"
#include "select/profile_file.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "unit.h"

enum {
  SM_80 = TW_FEATURE_PTX | TW_FEATURE_LARGE_LOCAL | TW_FEATURE_CP_ASYNC | TW_FEATURE_TENSOR_CORES,
  SM_89 = SM_80 | TW_FEATURE_FP8_TENSOR_CORES,
  SM_90 = SM_89 | TW_FEATURE_TMA | TW_FEATURE_GROUP_TENSOR_CORES,
  SUB_GROUPS = TW_FEATURE_SUB_GROUPS,
  LOCAL = 49152,
};

#define NVIDIA(major, minor) \
  { .nvidia_major = (major), .nvidia_minor = (minor) }
#define AMD(gfx, width) \
  { .name = (gfx), .vendor_id = 0x1002, .amd_wavefront = (width), .extensions = "cl_khr_subgroups" }
#define INTEL(text, units)                                                                \
  {                                                                                       \
    .name = (text), .vendor_id = 0x8086, .max_units = (units), .intel_sub_group_sizes = { \
      8,                                                                                  \
      16,                                                                                 \
      32                                                                                  \
    }                                                                                     \
  }
#define DPAS "cl_intel_subgroup_matrix_multiply_accumulate"

// Fills in what a case leaves out. Whatever is probed must survive a profile file.
static tw_profile profile_of(tw_device_facts facts) {
  if (!facts.name) facts.name = "Some device";
  if (!facts.driver_version) facts.driver_version = "580.95.05";
  if (!facts.extensions) facts.extensions = "";
  if (!facts.max_units) facts.max_units = 1024;
  facts.local_bytes = LOCAL;
  const tw_profile profile = tw_profile_of_facts(&facts);
  tw_text text = {0};
  tw_profile_format(&profile, &text);
  tw_profile reread;
  ASSERT_OK(tw_profile_parse(text.data, text.length, &reread, &failure));
  assert_memory_equal(&profile, &reread, sizeof profile);
  free(text.data);
  return profile;
}

static void a_gpu_gets_only_the_features_of_its_generation(void **state) {
  (void)state;
  const struct {
    tw_device_facts facts;
    uint32_t features, plane_dim, large_local_bytes;
  } cases[] = {
      {NVIDIA(6, 1), 0, 32, LOCAL},
      {NVIDIA(7, 0), TW_FEATURE_PTX, 32, LOCAL},
      {NVIDIA(7, 5), TW_FEATURE_PTX | TW_FEATURE_TURING_TENSOR_CORES, 32, LOCAL},
      {NVIDIA(8, 0), SM_80, 32, 166912},
      {NVIDIA(8, 6), SM_80, 32, 101376},
      {NVIDIA(8, 9), SM_89, 32, 101376},
      {NVIDIA(9, 0), SM_90, 32, 232448},
      {{.nvidia_major = 9, .driver_version = "550.54.15"}, SM_90 & ~TW_FEATURE_TMA, 32, 232448},
      {NVIDIA(10, 0), SM_89, 32, 232448},
      {NVIDIA(12, 0), SM_89, 32, 101376},
      {AMD("gfx942:sramecc+:xnack-", 64), SUB_GROUPS | TW_FEATURE_CDNA_MATRIX, 64, LOCAL},
      {AMD("gfx906", 64), SUB_GROUPS, 64, LOCAL},
      {AMD("gfx1030", 32), SUB_GROUPS, 32, LOCAL},
      {AMD("gfx1100", 32), SUB_GROUPS | TW_FEATURE_RDNA3_MATRIX, 32, LOCAL},
      {AMD("gfx1100", 64), SUB_GROUPS, 64, LOCAL},
      {AMD("gfx1201", 32), SUB_GROUPS | TW_FEATURE_RDNA4_MATRIX, 32, LOCAL},
      {AMD("AMD Radeon (radeonsi, gfx1100)", 0), 0, 32, LOCAL},
      {{.vendor_id = 0x8086, .extensions = DPAS, .intel_sub_group_sizes = {8, 16, 32}},
       SUB_GROUPS | TW_FEATURE_XMX,
       8,
       LOCAL},
      {{.vendor_id = 0x8086, .extensions = DPAS "_tf32", .intel_sub_group_sizes = {8, 16, 32}},
       SUB_GROUPS,
       8,
       LOCAL},
      {{.name = "Mali-G710 r0p0", .extensions = "cl_khr_subgroups"}, 0, 16, LOCAL},
      {{.name = "QUALCOMM Adreno(TM)", .max_units = 16}, 0, 16, LOCAL},
      {{.extensions = "a cl_khr_fp64 b"}, TW_FEATURE_F64, 32, LOCAL},
  };
  for (size_t nth = 0; nth < TW_COUNT(cases); nth++) {
    tw_profile profile = profile_of(cases[nth].facts);
    assert_false(profile.is_cpu);
    assert_int_equal(profile.features, cases[nth].features);
    assert_int_equal(profile.plane_dim, cases[nth].plane_dim);
    assert_int_equal(profile.large_local_bytes, cases[nth].large_local_bytes);
    tw_profile_drop_features(&profile, TW_VENDOR_FEATURES);
    assert_int_equal(profile.large_local_bytes, LOCAL);
  }
}

static void a_gpu_is_modelled_on_its_own_generation(void **state) {
  (void)state;
  const struct {
    tw_device_facts facts;
    const char *model;
    uint32_t compute_units;
  } cases[] = {
      {NVIDIA(7, 5), "turing", 96},
      {NVIDIA(10, 0), "blackwell", 96},
      {NVIDIA(12, 0), "blackwell-rtx", 96},
      {AMD("gfx803", 64), "gcn", 96},
      {AMD("gfx906:sramecc+", 64), "gcn", 96},
      {AMD("gfx90a", 64), "mi300", 96},
      {AMD("gfx1031", 32), "rdna2", 96},
      {AMD("gfx1102", 32), "rdna3", 96},
      {INTEL("Intel(R) UHD Graphics 620", 256), "intel-gen9", 12},
      {INTEL("Intel(R) Iris(R) Xe Graphics", 512), "intel-xe-lp", 6},
      {INTEL("Mesa Intel(R) Xe Graphics (TGL GT2)", 1024), "intel-xe-lp", 96},
  };
  for (size_t nth = 0; nth < TW_COUNT(cases); nth++) {
    tw_device_facts facts = cases[nth].facts;
    facts.compute_units = 96;
    const tw_profile profile = profile_of(facts);
    assert_int_equal(profile.clock_mhz, tw_profile_builtin(cases[nth].model)->clock_mhz);
    assert_int_equal(profile.compute_units, cases[nth].compute_units);
  }
}

static void a_cpu_follows_its_vector_width(void **state) {
  (void)state;
  const uint32_t widths[][2] = {{1, 16}, {4, 16}, {8, 32}, {16, 64}};
  for (size_t nth = 0; nth < TW_COUNT(widths); nth++) {
    const tw_profile profile = profile_of(
        (tw_device_facts){.is_cpu = true, .float_width = widths[nth][0], .compute_units = 6});
    assert_true(profile.is_cpu);
    assert_int_equal(profile.plane_dim, 1);
    assert_int_equal(profile.vector_bytes, widths[nth][1]);
    assert_int_equal(profile.bandwidth_gb_per_s, 60);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_gpu_gets_only_the_features_of_its_generation),
      cmocka_unit_test(a_gpu_is_modelled_on_its_own_generation),
      cmocka_unit_test(a_cpu_follows_its_vector_width),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
