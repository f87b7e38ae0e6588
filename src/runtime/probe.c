#include "runtime/probe.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/paths.h"
#include "device/facts.h"
#include "platform/threads.h"
#include "runtime/opencl.h"

static tw_status ask_numbers(cl_device_id device, tw_device_facts *facts, tw_error *error) {
  static const char NVIDIA[] = "cl_nv_device_attribute_query";
  cl_device_type type = 0;
  size_t max_sizes[16] = {0};
  cl_bool is_little_endian = CL_FALSE;
  char conformance[32] = "";
#define ANSWER(variable) sizeof(variable), &(variable)
  const struct {
    const char *extension;
    cl_device_info name;
    size_t size;
    void *answer;
  } queries[] = {
      {NULL, CL_DEVICE_TYPE, ANSWER(type)},
      {NULL, CL_DEVICE_VENDOR_ID, ANSWER(facts->vendor_id)},
      {NULL, CL_DEVICE_MAX_COMPUTE_UNITS, ANSWER(facts->compute_units)},
      {NULL, CL_DEVICE_MAX_CLOCK_FREQUENCY, ANSWER(facts->clock_mhz)},
      {NULL, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, ANSWER(facts->float_width)},
      {NULL, CL_DEVICE_MAX_WORK_GROUP_SIZE, ANSWER(facts->max_units)},
      {NULL, CL_DEVICE_MAX_WORK_ITEM_SIZES, ANSWER(max_sizes)},
      {NULL, CL_DEVICE_LOCAL_MEM_SIZE, ANSWER(facts->local_bytes)},
      {NULL, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, ANSWER(facts->cache_bytes)},
      {NULL, CL_DEVICE_GLOBAL_MEM_SIZE, ANSWER(facts->memory_bytes)},
      {NULL, CL_DEVICE_MAX_PARAMETER_SIZE, ANSWER(facts->argument_bytes)},
      {NULL, CL_DEVICE_ENDIAN_LITTLE, ANSWER(is_little_endian)},
      {NULL, CL_DEVICE_PROFILE, ANSWER(conformance)},
      {NVIDIA, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, ANSWER(facts->nvidia_major)},
      {NVIDIA, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, ANSWER(facts->nvidia_minor)},
      {"cl_amd_device_attribute_query", CL_DEVICE_WAVEFRONT_WIDTH_AMD,
       ANSWER(facts->amd_wavefront)},
      {"cl_intel_required_subgroup_size", CL_DEVICE_SUB_GROUP_SIZES_INTEL,
       ANSWER(facts->intel_sub_group_sizes)},
  };
#undef ANSWER
  for (size_t nth = 0; nth < TW_COUNT(queries); nth++) {
    const char *extension = queries[nth].extension;
    if (extension && !tw_facts_have_extension(facts, extension)) continue;
    const cl_int code =
        clGetDeviceInfo(device, queries[nth].name, queries[nth].size, queries[nth].answer, NULL);
    // A CPU may list a vendor's extension and yet refuse the queries that are meant for GPUs.
    if (extension && code == CL_INVALID_VALUE) continue;
    TW_TRY(tw_opencl_status(error, code, "clGetDeviceInfo"));
  }
  // Oclgrind is of every type at once, and stands in for a GPU.
  facts->is_cpu = (type & CL_DEVICE_TYPE_CPU) && !(type & CL_DEVICE_TYPE_GPU);
  facts->max_units = TW_MIN(facts->max_units, max_sizes[0]);
  facts->is_little_endian = is_little_endian;
  facts->is_embedded = strcmp(conformance, "EMBEDDED_PROFILE") == 0;
  return TW_OK;
}

tw_status tw_probe(cl_device_id device, bool portable_only, tw_profile *profile,
                   tw_build_terms *terms, tw_error *error) {
  char *name = NULL;
  char *version = NULL;
  char *extensions = NULL;
  tw_status status = tw_device_text(device, CL_DEVICE_NAME, &name, error);
  if (status == TW_OK) status = tw_device_text(device, CL_DEVICE_EXTENSIONS, &extensions, error);
  if (status == TW_OK) status = tw_device_text(device, CL_DRIVER_VERSION, &version, error);
  tw_device_facts facts = {
      .name = name,
      .extensions = extensions,
      .driver_version = version,
      .has_only_short_loops = tw_environment_is_on("TILEWRIGHT_ALLOW_LLVMPIPE")};
  if (status == TW_OK) status = ask_numbers(device, &facts, error);
  if (status == TW_OK) {
    *profile = tw_profile_of_facts(&facts);
    *terms = (tw_build_terms){tw_facts_obstacle(&facts), tw_facts_build_options(&facts),
                              facts.argument_bytes};
    if (profile->is_cpu)
      profile->stack_bytes = (uint32_t)TW_MIN(tw_default_stack_bytes(), UINT32_MAX);
    if (portable_only || tw_environment_is_on("TILEWRIGHT_PORTABLE")) {
      tw_profile_drop_features(profile, TW_VENDOR_FEATURES);
    }
  }
  free(name);
  free(version);
  free(extensions);
  return status;
}

tw_status tw_profile_probe(cl_device_id device, tw_profile **profile, tw_error *error) {
  if (!profile) return TW_FAIL(error, TW_INVALID_ARGUMENT, "profile is NULL");
  *profile = NULL;
  if (!device) return TW_FAIL(error, TW_INVALID_ARGUMENT, "device is NULL");
  tw_profile probed;
  tw_build_terms terms;
  TW_TRY(tw_probe(device, false, &probed, &terms, error));
  *profile = malloc(sizeof probed);
  if (!*profile) return TW_NO_MEMORY(error);
  **profile = probed;
  return TW_OK;
}
