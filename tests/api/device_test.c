// The parts of the API that take a context. They share one small kernel.
#include <sys/stat.h>

#include <tilewright/binding.h>
#include <tilewright/cache.h>

#include "device.h"
#include "scratch.h"
#include "unit.h"

static tw_problem small_problem(void) {
  tw_problem problem = tw_problem_of(5, 6, 7);
  problem.config = "pipeline=naive";
  return problem;
}

static void open_device(test_device *device, tw_context_options options) {
  options.struct_size = sizeof options;
  options.no_tuning_file = !options.tuning_file;
  ASSERT_OK(test_device_open(device, &options, &failure));
}

static uint64_t entries_in(const char *directory) {
  tw_disk_cache_contents contents = {.struct_size = sizeof contents};
  ASSERT_OK(tw_disk_cache_list(directory, &contents, &failure));
  assert_string_equal(contents.directory, directory);
  return contents.entries;
}

static tw_status warm(tw_context_options options, tw_error *error) {
  test_device device;
  open_device(&device, options);
  const tw_problem problem = small_problem();
  const tw_status status = tw_disk_cache_warm(device.context, &problem, error);
  test_device_close(&device);
  return status;
}

static void a_warmed_cache_holds_the_kernel_or_the_call_fails(void **state) {
  (void)state;
  const char *shipped = scratch_path("shipped"), *own = scratch_path("own");
  ASSERT_OK(warm((tw_context_options){.cache_dir = shipped}, &failure));
  assert_true(entries_in(shipped) >= 1);

  tw_context_options layered = {
      .cache_dir = own, .shipped_cache_dir = shipped, .disk_cache_bytes = 1};
  ASSERT_FAILS(warm(layered, &failure), TW_IO_FAILED, "too large");
  layered.disk_cache_bytes = 0;
  ASSERT_OK(warm(layered, &failure));
  assert_int_equal(entries_in(own), 1);
  ASSERT_FAILS(warm((tw_context_options){.no_disk_cache = true}, &failure), TW_IO_FAILED,
               "no disk cache");

  ASSERT_OK(
      warm((tw_context_options){.cache_dir = scratch_path("unproven"), .no_kernel_proof = true},
           &failure));

  tw_disk_cache_contents removed = {.struct_size = sizeof removed};
  ASSERT_OK(tw_disk_cache_clear(own, &removed, &failure));
  assert_true(removed.entries == 1 && removed.bytes > 0 && entries_in(own) == 0);
  ASSERT_OK(tw_disk_cache_check(own, &failure));
#ifndef _WIN32  // which has no modes
  assert_int_equal(chmod(own, 0777), 0);
  ASSERT_FAILS(tw_disk_cache_check(own, &failure), TW_IO_FAILED, "other users");
#endif
}

static cl_mem upload(const test_device *device, const tw_reference *reference, tw_role role) {
  size_t size = 0;
  const void *bytes = tw_reference_data(reference, role, &size);
  return clCreateBuffer(device->opencl, CL_MEM_COPY_HOST_PTR, size, (void *)bytes, NULL);
}

static void a_binding_s_own_launches_give_the_product(void **state) {
  (void)state;
  test_device device;
  open_device(&device, (tw_context_options){.cache_dir = scratch_path("cache")});
  tw_problem problem = small_problem();
  tw_reference *reference = NULL;
  ASSERT_OK(tw_reference_create(&problem, TW_FILL_SMALL_INTEGERS, 1, &reference, &failure));
  tw_binding *binding = NULL;
  ASSERT_FAILS(tw_binding_create(device.context, &problem, &binding, &failure), TW_INVALID_ARGUMENT,
               "buffer is NULL");
  problem.a.buffer = upload(&device, reference, TW_ROLE_A);
  problem.b.buffer = upload(&device, reference, TW_ROLE_B);
  problem.c.buffer = upload(&device, reference, TW_ROLE_C);
  ASSERT_OK(tw_binding_create(device.context, &problem, &binding, &failure));
  const tw_launch *launch = NULL;
  cl_kernel kernel = NULL;
  for (size_t nth = 0; (launch = tw_binding_launch(binding, nth, &kernel)); nth++) {
    assert_int_equal(clEnqueueNDRangeKernel(device.queue, kernel, 2, NULL, launch->global_size,
                                            launch->local_size, 0, NULL, NULL),
                     CL_SUCCESS);
  }
  float result[5 * 6];
  clEnqueueReadBuffer(device.queue, problem.c.buffer, CL_TRUE, 0, sizeof result, result, 0, NULL,
                      NULL);
  ASSERT_OK(tw_reference_check(reference, result, SIZE_MAX, NULL, &failure));
  tw_binding_destroy(binding);

  problem.m = 0;
  ASSERT_OK(tw_binding_create(device.context, &problem, &binding, &failure));
  assert_null(tw_binding_launch(binding, 0, &kernel));
  tw_binding_destroy(binding);
  clReleaseMemObject(problem.a.buffer);
  clReleaseMemObject(problem.b.buffer);
  clReleaseMemObject(problem.c.buffer);
  tw_reference_destroy(reference);
  test_device_close(&device);
}

static void a_context_says_what_it_uses(void **state) {
  (void)state;
  test_device device;
  const char *path = scratch_path("tuning");
  open_device(&device, (tw_context_options){
                           .no_disk_cache = true, .portable_only = true, .tuning_file = path});
  assert_string_equal(tw_context_tuning_file(device.context), path);
  tw_profile *profile = NULL;
  ASSERT_OK(tw_context_profile(device.context, &profile, &failure));
  const char *feature = NULL;
  for (size_t nth = 0; (feature = tw_feature_at(nth)); nth++) {
    const bool is_used = tw_profile_has_feature(profile, feature);
    assert_false(is_used && tw_feature_is_vendor_path(feature));
    assert_int_equal(tw_context_check_feature(device.context, feature, NULL),
                     is_used ? TW_OK : TW_UNSUPPORTED);
  }
  ASSERT_FAILS(tw_context_check_feature(device.context, "warp", &failure), TW_INVALID_ARGUMENT,
               "\"warp\"");
  tw_profile_destroy(profile);
  test_device_close(&device);
}

static void an_opencl_code_gets_its_name(void **state) {
  (void)state;
  ASSERT_OK(tw_check_opencl(CL_SUCCESS, "clFinish", &failure));
  ASSERT_FAILS(tw_check_opencl(CL_INVALID_VALUE, "clFinish", &failure), TW_OPENCL_FAILED,
               "clFinish failed with CL_INVALID_VALUE");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SCRATCH_TEST(a_warmed_cache_holds_the_kernel_or_the_call_fails),
      SCRATCH_TEST(a_binding_s_own_launches_give_the_product),
      SCRATCH_TEST(a_context_says_what_it_uses),
      cmocka_unit_test(an_opencl_code_gets_its_name),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
