// A recipe is all that it takes to launch a kernel, and its config says what the caller pinned.

#include <tilewright/recipe.h>

#include "base/numbers.h"
#include "device/profile.h"
#include "harness.h"
#include "unit.h"

static cl_program build(const test_device *device, const tw_recipe *recipe) {
  const char *source = tw_recipe_source(recipe);
  cl_program program = clCreateProgramWithSource(device->opencl, 1, &source, NULL, NULL);
  assert_int_equal(
      clBuildProgram(program, 1, &device->id, tw_recipe_build_options(recipe), NULL, NULL), 0);
  return program;
}

// By its name, as a reader of `dump --json` would find it.
static cl_mem buffer_named(const char *name, tw_problem problem, cl_mem workspace) {
  const struct {
    const char *name;
    cl_mem buffer;
  } buffers[] = {{"a", problem.a.buffer},
                 {"b", problem.b.buffer},
                 {"c", problem.c.buffer},
                 {"d", problem.d.buffer},
                 {"bias", problem.bias.buffer},
                 {"a_scaling.scales", problem.a_scaling.scales.buffer},
                 {"b_scaling.scales", problem.b_scaling.scales.buffer},
                 {"b_scaling.zero_points", problem.b_scaling.zero_points.buffer},
                 {"workspace", workspace}};
  for (size_t nth = 0; nth < TW_COUNT(buffers); nth++) {
    if (strcmp(name, buffers[nth].name) == 0) return buffers[nth].buffer;
  }
  fail_msg("no buffer is named %s", name);
  return NULL;
}

static void enqueue(const device_case *run, const tw_recipe *recipe, size_t nth_launch,
                    cl_program program, cl_mem workspace) {
  const tw_launch *launch = tw_recipe_launch(recipe, nth_launch);
  cl_kernel kernel = clCreateKernel(program, launch->kernel_name, NULL);
  const tw_launch_argument *argument = NULL;
  for (cl_uint nth = 0; (argument = tw_recipe_argument(recipe, nth_launch, nth)); nth++) {
    const void *value = argument->value;
    if (argument->buffer) {
      cl_mem buffer = buffer_named(argument->buffer, run->problem, workspace);
      if (buffer == workspace) value = (const void *)&workspace;
      assert_ptr_equal(*(const cl_mem *)value, buffer);
    }
    assert_int_equal(clSetKernelArg(kernel, nth, argument->size, value), 0);
  }
  assert_int_equal(clEnqueueNDRangeKernel(run->device->queue, kernel, 2, NULL, launch->global_size,
                                          launch->local_size, 0, NULL, NULL),
                   0);
  clReleaseKernel(kernel);
}

// Gives the number of launches. With no `scratch_bytes`, a pool would be of the default size.
static size_t run_by_recipe(const test_device *device, const matmul_case *spec,
                            size_t scratch_bytes) {
  host_case host;
  host_case_create(spec, &host);
  device_case run;
  ASSERT_OK(device_case_create(device, &host, &run, &failure));
  tw_profile *profile = NULL;
  tw_recipe *recipe = NULL;
  ASSERT_OK(tw_profile_probe(device->id, &profile, &failure));
  profile->scratch_bytes = scratch_bytes;
  ASSERT_OK(tw_recipe_create(&run.problem, profile, &recipe, &failure));
  cl_program program = build(device, recipe);
  cl_mem workspace = clCreateBuffer(device->opencl, CL_MEM_READ_WRITE,
                                    TW_MAX(tw_recipe_workspace_size(recipe), 1), NULL, NULL);
  size_t launches = 0;
  while (tw_recipe_launch(recipe, launches)) enqueue(&run, recipe, launches++, program, workspace);
  assert_null(tw_recipe_argument(recipe, launches, 0));
  ASSERT_OK(device_case_verify(&run, &failure));
  clReleaseMemObject(workspace);
  clReleaseProgram(program);
  tw_recipe_destroy(recipe);
  tw_profile_destroy(profile);
  device_case_release(&run);
  host_case_release(&host);
  return launches;
}

#define SMALL_CPU_TILE "tile=register,plane_dim=1,tile_m=1,tile_n=4"

static void a_recipe_alone_launches_a_batch_in_place(void **state) {
  const matmul_case spec = {.problem = {.m = 9,
                                        .n = 14,
                                        .k = 33,
                                        .alpha = 2,
                                        .beta = -1,
                                        .batch_rank = 2,
                                        .batch = {2, 3},
                                        .config = SMALL_CPU_TILE ",split_k=0"}};
  assert_int_equal(run_by_recipe(*state, &spec, 0), 1);
}

static void a_recipe_alone_launches_a_swapped_split_kernel_with_every_input(void **state) {
  const matmul_case spec = {.problem = {.m = 9,
                                        .n = 14,
                                        .k = 512,
                                        .alpha = 2,
                                        .beta = 3,
                                        .b.dtype = TW_I8,
                                        .d.dtype = TW_F32,
                                        .bias_axis = TW_BIAS_PER_ROW,
                                        .a_scaling = {.scales.dtype = TW_F32, .block_rows = 1},
                                        .b_scaling = {{.dtype = TW_F32}, {.dtype = TW_I8}, 128, 1},
                                        .config = SMALL_CPU_TILE ",stage_k=32,swap=on,split_k=3"}};
  assert_true(run_by_recipe(*state, &spec, 0) >= 2);
}

static void a_recipe_alone_launches_a_pack_and_each_of_its_panels(void **state) {
  const matmul_case spec = {
      .problem = {.m = 130,
                  .n = 100,
                  .k = 32,
                  .alpha = 2,
                  .beta = 1,
                  .config = SMALL_CPU_TILE ",stage_m=16,stage_n=16,split_k=0,pack=on"}};
  assert_int_equal(run_by_recipe(*state, &spec, 0), 2);
  assert_int_equal(run_by_recipe(*state, &spec, 16384), 2 * 3 * 2);
}

static void assert_printed_back(const char *target, const char *pins, const char *printed) {
  const tw_problem problem = {sizeof problem, 40, 48, 32, .alpha = 1, .config = pins};
  tw_recipe *recipe = NULL;
  ASSERT_OK(tw_recipe_create(&problem, tw_profile_builtin(target), &recipe, &failure));
  const char *config = tw_recipe_config(recipe);
  if (strncmp(config, printed, strlen(printed)) != 0) fail_msg("%s became %s", pins, config);
  assert_non_null(strstr(tw_recipe_source(recipe), config));
  assert_non_null(strstr(tw_recipe_source(recipe), "// ---- tile/simd\n"));
  tw_recipe_destroy(recipe);
}

static void the_cpus_tile_is_printed_by_the_name_that_it_was_given(void **state) {
  (void)state;
  static const char OF_THE_FIRST_RELEASE[] =
      "tile=register,tile_m=8,tile_n=16,tile_k=128,stage_m=64,stage_n=64,stage_k=128,planes=1,"
      "partitions_m=1,partitions_n=1,plane_dim=1,lanes_m=1,lanes_n=1,plane=emulated,emulate=off,"
      "pipeline=naive,stages=1,load_planes=0,writer=direct,schedule=row,band=1,persistent=off,"
      "occupancy=1,split_k=0,teams=1,swap=off,tiling=strided,loader=direct,swizzle=none,padding=0,"
      "lhs.vector_size=1,rhs.vector_size=16,stage_layout=row-major,stage_dtype=f32";
  static const char WITH_LATER_KEYS_OFF[] =
      "tile=register,tile_m=8,tile_n=16,tile_k=128,stage_m=64,stage_n=64,stage_k=128,planes=1,"
      "partitions_m=1,partitions_n=1,partitions_k=1,plane_dim=1,lanes_m=1,lanes_n=1,plane=emulated,"
      "emulate=off,pipeline=naive,stages=1,load_planes=0,consumers=1,writer=direct,schedule=row,"
      "band=1,persistent=off,occupancy=1,split_k=0,teams=1,swap=off,tiling=strided,loader=direct,"
      "swizzle=none,padding=0,lhs.vector_size=1,rhs.vector_size=16,stage_layout=row-major,"
      "stage_dtype=f32,pack=off";
  assert_printed_back("cpu", OF_THE_FIRST_RELEASE, WITH_LATER_KEYS_OFF);
  assert_printed_back("cpu", "tile=register,plane_dim=1", "tile=register,");
  assert_printed_back("cpu", "tile=register", "tile=register,");
  assert_printed_back("cpu", "tile=simd", "tile=simd,");
}

static void a_plan_of_the_cpus_tile_runs_by_either_name(void **state) {
  const test_device *device = *state;
  host_case host;
  host_case_create(&(matmul_case){.problem = {.m = 9,
                                              .n = 14,
                                              .k = 33,
                                              .alpha = 1,
                                              .config = "tile=simd,tile_m=1,tile_n=4"}},
                   &host);
  device_case run;
  ASSERT_OK(device_case_create(device, &host, &run, &failure));
  tw_plan *plan = NULL;
  ASSERT_OK(tw_plan_create(device->context, &run.problem, &plan, &failure));
  run.problem.config = "tile=vecmat";
  assert_int_not_equal(tw_plan_run(plan, device->queue, &run.problem, 0, NULL, NULL, NULL), TW_OK);
  run.problem.config = "tile=register";
  ASSERT_OK(tw_plan_run(plan, device->queue, &run.problem, 0, NULL, NULL, &failure));
  ASSERT_OK(device_case_verify(&run, &failure));
  tw_plan_destroy(plan);
  device_case_release(&run);
  host_case_release(&host);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_recipe_alone_launches_a_batch_in_place),
      cmocka_unit_test(a_recipe_alone_launches_a_swapped_split_kernel_with_every_input),
      cmocka_unit_test(a_recipe_alone_launches_a_pack_and_each_of_its_panels),
      cmocka_unit_test(the_cpus_tile_is_printed_by_the_name_that_it_was_given),
      cmocka_unit_test(a_plan_of_the_cpus_tile_runs_by_either_name),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
