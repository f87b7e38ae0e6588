// Drivers that we cannot run, as the spy models them from their sources and specifications.
#include <CL/cl_ext.h>
#include <limits.h>

#include "base/numbers.h"
#include "fixture.h"
#include "known_answer.h"
#include "platform/system.h"

#define NUMBER(name, type, ...)                                   \
  {                                                               \
    name, sizeof((type[]){__VA_ARGS__}), (type[]) { __VA_ARGS__ } \
  }
#define TEXT(name, text) \
  { name, sizeof(text), text }
#define IS_A_GPU NUMBER(CL_DEVICE_TYPE, cl_device_type, CL_DEVICE_TYPE_GPU)

static int forget_the_model(void **state) {
  (void)state;
  spy.answers = NULL;
  spy.preamble = NULL;
  spy.on_argument = NULL;
  spy.failed_builds = 0;
  return 0;
}

static cl_mem buffer_in(size_t size, const void *value) {
  return size == sizeof(cl_mem) && value ? *(const cl_mem *)value : NULL;
}

static cl_int refuse_null(size_t size, const void *value) {
  return size == sizeof(cl_mem) && !buffer_in(size, value) ? CL_INVALID_MEM_OBJECT : CL_SUCCESS;
}

// As clvk does. An f32 kernel has no other argument of a handle's size.
static void a_driver_may_refuse_null_buffers(void **state) {
  (void)state;
  spy.on_argument = refuse_null;
  for (int proves = 0; proves < 2; proves++) {
    test_device device = open_logged((tw_context_options){.no_kernel_proof = !proves});
    ASSERT_OK(run_case(&device, &PLAIN, &failure));
    matmul_case only_scaled = PLAIN;
    only_scaled.problem.alpha = 0;
    only_scaled.problem.beta = 2;
    ASSERT_OK(run_case(&device, &only_scaled, &failure));
    test_device_close(&device);
  }
}

static void a_gpu_of_no_known_family_is_never_asked_for_fma(void **state) {
  (void)state;
  spy.answers = (const spy_answer[]){IS_A_GPU, TEXT(CL_DEVICE_NAME, "Mali-G52"), {0}};
  spy.preamble = "#undef fma\n#define fma is_done_in_software\n";
  test_device device = open_logged((tw_context_options){.no_kernel_proof = true});
  ASSERT_MATMUL(&device,
                .problem = {.m = 20,
                            .n = 24,
                            .k = 64,
                            .alpha = 1,
                            .activation = TW_GELU,
                            .b = {.layout = TW_COL_MAJOR, .dtype = TW_Q4_1},
                            .config = "tile=register,planes=1,stage_m=16,stage_n=16,"
                                      "stage_k=8,pipeline=simple,split_k=0"},
                .data = DATA_RANDOM);
  test_device_close(&device);
}

static tw_status multiply_small_values(const test_device *device, tw_dtype dtype, double value,
                                       tw_error *error) {
  host_case host = blank_case((tw_problem){sizeof(tw_problem), 1, 4, 32, .alpha = 1,
                                           .b = {.layout = TW_COL_MAJOR, .dtype = dtype}});
  fill_case(&host, TW_ROLE_A, 1);
  fill_case(&host, TW_ROLE_B, value);
  const tw_status status = expect_everywhere(device, &host, 32 * value, 0, error);
  host_case_release(&host);
  return status;
}

// As the embedded profile allows.
static void narrow_floats_survive_where_f16_subnormals_are_flushed(void **state) {
  (void)state;
#define FLUSH(width)                                                                         \
  "static float" width " flushed" width                                                      \
  "(size_t nth, const half *from) {\n"                                                       \
  "  const float" width " value = vload_half" width                                          \
  "(nth, from);\n"                                                                           \
  "  return fabs(value) < 0x1p-14f ? (float" width ")0 : value;\n}\n#undef vload_half" width \
  "\n#define vload_half" width " flushed" width "\n"
  spy.preamble = FLUSH("") FLUSH("2") FLUSH("4") FLUSH("8") FLUSH("16");
  test_device device = open_logged((tw_context_options){.no_kernel_proof = true});
  ASSERT_FAILS(multiply_small_values(&device, TW_F16, 0x1p-20, &failure), TW_WRONG_RESULT, "");
  ASSERT_OK(multiply_small_values(&device, TW_E4M3, -0x3p-9, &failure));
  ASSERT_OK(multiply_small_values(&device, TW_E5M2, 0x1p-16, &failure));
  ASSERT_MATMUL(&device,
                .problem = {.m = 1,
                            .n = 24,
                            .k = 64,
                            .alpha = 1,
                            .b = {.layout = TW_COL_MAJOR, .dtype = TW_MXFP4}},
                .data = DATA_RANDOM);
  test_device_close(&device);
}

static bool asks_for_large_buffers(const char *name, cl_ulong memory_bytes) {
  spy.answers = (const spy_answer[]){IS_A_GPU,
                                     {CL_DEVICE_NAME, strlen(name) + 1, name},
                                     NUMBER(CL_DEVICE_VENDOR_ID, cl_uint, 0x8086),
                                     NUMBER(CL_DEVICE_GLOBAL_MEM_SIZE, cl_ulong, memory_bytes),
                                     TEXT(CL_DEVICE_EXTENSIONS, "cl_intel_required_subgroup_size"),
                                     NUMBER(CL_DEVICE_SUB_GROUP_SIZES_INTEL, size_t, 8, 16, 32),
                                     {0}};
  spy.failed_builds = LONG_MAX;
  test_device device = open_logged((tw_context_options){.portable_only = true});
  spy.answers = NULL;
  ASSERT_FAILS(run_case(&device, &PLAIN, &failure), TW_COMPILE_FAILED, "does not compile");
  test_device_close(&device);
  return strstr(spy.build_options, " -cl-intel-greater-than-4GB-buffer-required");
}

static void intels_driver_is_told_of_buffers_over_4_gib(void **state) {
  (void)state;
  assert_true(asks_for_large_buffers("Intel(R) Arc(TM) A770 Graphics", 16ULL << 30));
  assert_false(asks_for_large_buffers("Intel(R) HD Graphics 530", 3ULL << 30));
  assert_false(asks_for_large_buffers("Mesa Intel(R) Arc(tm) A770 Graphics", 16ULL << 30));
}

static void a_device_says_what_it_lacks(void **state) {
  (void)state;
  test_device device;
  spy.answers = (const spy_answer[]){NUMBER(CL_DEVICE_ENDIAN_LITTLE, cl_bool, CL_FALSE), {0}};
  ASSERT_FAILS(test_device_open(&device, NULL, &failure), TW_UNSUPPORTED, "big-endian");
  spy.answers = (const spy_answer[]){TEXT(CL_DEVICE_NAME, "llvmpipe (LLVM 15.0.6, 256 bits)"), {0}};
  ASSERT_FAILS(test_device_open(&device, NULL, &failure), TW_UNSUPPORTED, "loops");
  tw_environment_set("TILEWRIGHT_ALLOW_LLVMPIPE", "1");
  ASSERT_OK(test_device_open(&device, NULL, &failure));
  test_device_close(&device);
  tw_environment_set("TILEWRIGHT_ALLOW_LLVMPIPE", NULL);
  spy.answers = (const spy_answer[]){TEXT(CL_DEVICE_PROFILE, "EMBEDDED_PROFILE"), {0}};
  ASSERT_FAILS(test_device_open(&device, NULL, &failure), TW_UNSUPPORTED, "64-bit integers");

  spy.answers = (const spy_answer[]){TEXT(CL_DEVICE_PROFILE, "EMBEDDED_PROFILE"),
                                     TEXT(CL_DEVICE_EXTENSIONS, "cles_khr_int64"),
                                     NUMBER(CL_DEVICE_MAX_PARAMETER_SIZE, size_t, 256),
                                     {0}};
  device = open_logged((tw_context_options){0});
  ASSERT_OK(run_case(&device, &PLAIN, &failure));
  matmul_case biased = PLAIN;
  biased.problem.bias_axis = TW_BIAS_PER_COL;
  ASSERT_FAILS(run_case(&device, &biased, &failure), TW_UNSUPPORTED, "the device allows 256");
  test_device_close(&device);
}

static cl_mem forbidden;

static cl_int refuse_the_forbidden(size_t size, const void *value) {
  return buffer_in(size, value) == forbidden ? CL_INVALID_MEM_OBJECT : CL_SUCCESS;
}

// A, B and C lie one after another in the parent. A sub-buffer holds just one of them.
static void a_kernel_never_gets_both_a_buffer_and_its_part(void **state) {
  (void)state;
  enum { SIDE = 32, COUNT = SIDE * SIDE, BYTES = COUNT * sizeof(float) };
  static float values[3][COUNT];
  test_device device = open_logged((tw_context_options){0});
  for (size_t in_part = 1; in_part < 3; in_part++) {
    for (size_t nth = 0; nth < 3 * COUNT; nth++)
      values[nth / COUNT][nth % COUNT] = nth < COUNT ? 2 : nth < 2 * COUNT ? 3 : 5;
    cl_mem parent =
        clCreateBuffer(device.opencl, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    forbidden = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                  &(cl_buffer_region){in_part * BYTES, BYTES}, NULL);
    tw_problem problem = {sizeof problem,
                          SIDE,
                          SIDE,
                          SIDE,
                          .alpha = 1,
                          .beta = 1,
                          .a = {parent},
                          .b = {parent, COUNT},
                          .c = {parent, 2 * COUNT}};
    *(in_part == 1 ? &problem.b : &problem.c) = (tw_matrix){forbidden};
    spy.on_argument = refuse_the_forbidden;
    ASSERT_OK(tw_matmul(device.context, device.queue, &problem, 0, NULL, NULL, &failure));
    tw_plan *plan = plan_for(&device, problem);
    ASSERT_OK(tw_plan_run(plan, device.queue, &problem, 0, NULL, NULL, &failure));
    tw_plan_destroy(plan);
    spy.on_argument = NULL;
    assert_int_equal(
        clEnqueueReadBuffer(device.queue, parent, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL),
        0);
    for (size_t nth = 0; nth < COUNT; nth++) assert_true(values[2][nth] == 5 + 2 * 6 * SIDE);
    clReleaseMemObject(forbidden);
    clReleaseMemObject(parent);
  }
  test_device_close(&device);
}

#define MODEL_TEST(test) cmocka_unit_test_teardown(test, forget_the_model)

int main(void) {
  const struct CMUnitTest tests[] = {
      MODEL_TEST(a_driver_may_refuse_null_buffers),
      MODEL_TEST(a_gpu_of_no_known_family_is_never_asked_for_fma),
      MODEL_TEST(narrow_floats_survive_where_f16_subnormals_are_flushed),
      MODEL_TEST(intels_driver_is_told_of_buffers_over_4_gib),
      MODEL_TEST(a_device_says_what_it_lacks),
      MODEL_TEST(a_kernel_never_gets_both_a_buffer_and_its_part),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
