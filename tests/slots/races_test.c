// Oclgrind watches every loader and pipeline for races, for accesses out of bounds and for
// uninitialised values. No buffer has a margin.
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "harness.h"
#include "oclgrind.h"
#include "platform/system.h"
#include "run_trial.h"
#include "runtime/context.h"
#include "sampling.h"
#include "unit.h"

#define SMALL "plane_dim=4,tile=register,tile_m=4,tile_n=4,tile_k=2,stage_m=8,stage_n=8,stage_k=4,"

static const char *const KERNELS[] = {
    SMALL "planes=2,pipeline=naive",
    SMALL "planes=2,lhs.loader=sync-full-cyclic,rhs.loader=sync-full-strided,lhs.tiling=tma",
    SMALL "planes=2,lhs.loader=sync-full-ordered,rhs.loader=sync-full-tilewise,pipeline=simple",
    SMALL
    "planes=2,lhs.loader=async-full-cooperative,rhs.loader=async-full-cyclic,rhs.tiling=col-major",
    SMALL "planes=2,lhs.loader=async-full-strided,rhs.loader=async-full-cooperative,persistent=on",
    SMALL
    "planes=2,pipeline=double,lhs.loader=sync-partial-cyclic,rhs.loader=sync-partial-tilewise,"
    "swizzle=32",
    SMALL
    "planes=2,pipeline=double,lhs.loader=direct,rhs.loader=async-partial-strided,persistent=on",
    SMALL "planes=2,pipeline=ordered,rhs.loader=async-partial-cyclic,rhs.tiling=row-major",
    SMALL "planes=2,pipeline=ordered,rhs.loader=direct,persistent=on",
    SMALL
    "planes=2,pipeline=multistage,lhs.loader=async-partial-strided,rhs.loader=async-partial-cyclic",
    SMALL "planes=2,pipeline=multistage,stages=4,loader=sync-partial-tilewise,persistent=on",
    SMALL "planes=2,pipeline=specialized,load_planes=3,loader=sync-partial-cyclic,padding=1",
    SMALL "planes=2,pipeline=specialized,stages=3,loader=async-partial-strided,persistent=on",
    SMALL "planes=2,writer=staged,persistent=on",
    SMALL "planes=2,split_k=3",
    SMALL "planes=1,teams=3,writer=staged",
    "plane_dim=1,tile=register,planes=2,tile_m=2,tile_n=4,stage_m=8,stage_n=8,stage_k=4,pipeline="
    "ordered",
    "plane_dim=1,tile=register,planes=1,tile_m=2,tile_n=4,stage_m=8,stage_n=8,stage_k=4,pipeline="
    "simple",
    "plane_dim=4,tile=vecmat,planes=2,stage_m=2,stage_n=4,stage_k=8,persistent=on",
    "plane_dim=4,tile=vecmat,planes=2,stage_m=2,stage_n=4,stage_k=8,pipeline=double,split_k=2",
    "tile=mma,planes=1,stage_m=16,stage_n=16,stage_k=16,pipeline=simple,writer=staged",
    SMALL "planes=2,pack=on,lhs.stage_layout=row-major,rhs.stage_layout=col-major",
    SMALL "planes=4,partitions_k=2,pipeline=double,persistent=on,writer=staged",
    "plane_dim=4,tile=vecmat,planes=3,partitions_k=3,stage_m=2,stage_n=4,stage_k=24,split_k=2",
    "tile=mma,planes=2,partitions_k=2,stage_m=16,stage_n=16,stage_k=32,pipeline=simple,rhs.pack=on",
};

// Oclgrind gives a new buffer the record of what was written to a released one, even a shorter one.
// So none is released, and all scratch starts as unwritten.
cl_int clReleaseMemObject(cl_mem memobj) {
  (void)memobj;
  return CL_SUCCESS;
}

static trial trial_at(const tw_profile *profile, size_t nth) {
  trial subject = trial_of(profile, nth);
  subject.spec.tight = true;
  subject.spec.problem.beta = nth % 2;
  if (nth % 3 == 1) subject.spec.pitch = PITCH_ODD;
  if (strstr(KERNELS[nth], "mma")) subject.spec.problem.dtype = TW_F16;
  trial_pin(&subject, "%s", KERNELS[nth]);
  if (!strstr(subject.pins, "split_k")) trial_pin(&subject, "split_k=0");
  return subject;
}

// Several blocks, ragged, and once round the ring of buffers.
static matmul_case case_for(const trial *subject, const tw_config *config) {
  matmul_case spec = subject->spec;
  spec.problem.config = subject->pins;
  spec.problem.m = config->stage_m + 3;
  spec.problem.n = 13;
  spec.problem.k = (config->stages + 1) * config->stage_k + 3;
  return spec;
}

static void no_loader_or_pipeline_races_or_strays(void **state) {
  const tw_profile profile = prepare_for_trials(*state);
  enum { EVERY = 5 };
  uint32_t loaders = 0;
  uint32_t pipelines = 0;
  size_t clean = 0;
  size_t faulty = 0;
  for (size_t nth = 0; nth < TW_COUNT(KERNELS); nth++) {
    trial subject = trial_at(&profile, nth);
    tw_kernel kernel;
    ASSERT_OK(trial_complete(&subject, &kernel, &failure));
    const tw_config *config = &kernel.config;
    tw_config_format(config, subject.pins);
    loaders |= 1U << config->operands[TW_LHS].loader | 1U << config->operands[TW_RHS].loader;
    pipelines |= 1U << config->pipeline;
    if (!is_sampled(nth + 3, EVERY) && !strstr(KERNELS[nth], "planes=2,pack=on")) continue;
    matmul_case spec = case_for(&subject, config);
    tw_error error;
    tw_status result = run_case(*state, &spec, &error);
    // Less than a stage, which leaves buffers of the ring unloaded.
    spec.problem.m = spec.problem.n = spec.problem.k = 1;
    if (result == TW_OK) result = run_case(*state, &spec, &error);
    if (oclgrind_check(&error) == TW_OK && result == TW_OK) {
      clean++;
      continue;
    }
    faulty++;
    print_error("%s\n%s\n", subject.pins, error.message);
  }
  assert_int_equal(faulty, 0);
  assert_true(clean >= sampled_floor(TW_COUNT(KERNELS), EVERY));
  assert_int_equal(loaders, (1U << TW_LOADER_ASYNC_FULL_TMA) - 1);
  assert_int_equal(pipelines, (1U << TW_PIPELINE_ROW_COUNT) - 1);
}

// The last span is partly padding, and some lanes lie past it.
static void dot_products_stay_within_their_spans(void **state) {
  ASSERT_MATMUL(
      *state,
      {.m = 3,
       .n = 5,
       .k = 96,
       .alpha = 1,
       .precision = TW_PRECISION_I8,
       .b = {.layout = TW_COL_MAJOR, .dtype = TW_Q4_1},
       .config = "tile=dot,plane_dim=4,planes=1,stage_m=2,stage_n=2,stage_k=320,split_k=0"},
      .data = DATA_RANDOM, .tight = true);
  ASSERT_OK(oclgrind_check(&failure));
}

static void launch(const test_device *device, const tw_kernel *kernel, const tw_source *source,
                   const tw_problem *problem) {
  tw_executable executable;
  ASSERT_OK(
      tw_executable_build(&device->context->driver, kernel, source, &executable, NULL, &failure));
  const tw_workload workload = tw_workload_of(problem);
  tw_geometry geometry;
  ASSERT_OK(tw_geometry_of(kernel, &workload, &geometry, &failure));
  tw_arguments arguments;
  tw_arguments_of(kernel, &geometry, problem, &arguments);
  const tw_submission submission = {device->queue, .in_order = true};
  ASSERT_OK(tw_executable_launch(&executable, &geometry, &arguments, &submission, NULL, &failure));
  assert_int_equal(clFinish(device->queue), CL_SUCCESS);
  tw_executable_release(&executable);
}

static void a_kernel_with_one_barrier_removed_is_caught(void **state) {
  static const char BARRIER[] = "group_barrier();";
  const tw_profile profile = prepare_for_trials(*state);
  const trial subject = trial_at(&profile, 1);
  tw_kernel kernel;
  ASSERT_OK(trial_complete(&subject, &kernel, &failure));
  const matmul_case spec = case_for(&subject, &kernel.config);
  host_case host;
  host_case_create(&spec, &host);
  device_case run;
  ASSERT_OK(device_case_create(*state, &host, &run, &failure));
  tw_problem problem;
  ASSERT_OK(tw_problem_resolve(&run.problem, &problem, &failure));
  tw_source source;
  ASSERT_OK(tw_source_generate(&kernel, NULL, &source, &failure));
  launch(*state, &kernel, &source, &problem);
  ASSERT_OK(oclgrind_check(&failure));

  // With one buffer, this barrier keeps a load off a stage that is still being read.
  const char *release = strstr(source.text, "void sync_release(");
  assert_non_null(release);
  char *barrier = strstr(release, BARRIER);
  assert_non_null(barrier);
  memset(barrier, ' ', strlen(BARRIER));
  launch(*state, &kernel, &source, &problem);
  ASSERT_FAILS(oclgrind_check(&failure), TW_WRONG_RESULT, "data race at local memory");
  free(source.text);
  device_case_release(&run);
  host_case_release(&host);
}

int main(int count, char **words) {
  (void)count;
  tw_environment_set("OCLGRIND_UNINITIALIZED", "1");
  // Optimising and inlining emit instructions that this check does not know.
  tw_environment_set("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable -Dalways_inline=unused");
  oclgrind_enter(words);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(no_loader_or_pipeline_races_or_strays),
      cmocka_unit_test(dot_products_stay_within_their_spans),
      cmocka_unit_test(a_kernel_with_one_barrier_removed_is_caught),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
