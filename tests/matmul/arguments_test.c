// The caller's epilogue takes arrays, scalars and the batch index.
#include <math.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "formats.h"
#include "in_panels.h"
#include "sampling.h"
#include "unit.h"

#define REGISTERS "tile=register,plane_dim=8,stage_m=16,stage_n=16,stage_k=8,"
#define ALL_KINDS(real)                                                                       \
  real " epilogue(" real " value, uint row, uint col, " real " across, " real " scale, " real \
       " of_row, " real " of_col, " real " down, " real                                       \
       " shift) {\n"                                                                          \
       "  return value * scale + across + 2 * down + 4 * of_row + 8 * of_col + shift;\n}"

enum { M = 150, N = 70, K = 24, LD = 160, OFFSET = 16 };

static double scale = 0;

static double value_at(size_t nth) { return (double)(nth * 7 % 11) - 5; }

static double with_all_kinds(double value, size_t row, size_t col) {
  return value * scale + value_at(OFFSET + row * LD + col) + 2 * value_at(col * M + row) +
         4 * value_at(1 + row) + 8 * value_at(col) + 0.5;
}

static cl_mem upload(const test_device *device, tw_dtype dtype, size_t count) {
  uint8_t *bytes = test_allocate(format_bytes(dtype, count));
  for (size_t nth = 0; nth < count; nth++) format_write(dtype, bytes, nth, value_at(nth));
  cl_mem buffer =
      clCreateBuffer(device->opencl, CL_MEM_COPY_HOST_PTR, format_bytes(dtype, count), bytes, NULL);
  free(bytes);
  assert_non_null(buffer);
  return buffer;
}

static tw_epilogue_arguments all_kinds(const test_device *device) {
  return (tw_epilogue_arguments){
      sizeof(tw_epilogue_arguments),
      6,
      {{TW_ARGUMENT_PER_ELEMENT,
        .array = {upload(device, TW_F16, OFFSET + M * LD), OFFSET, LD, .dtype = TW_F16}},
       {TW_ARGUMENT_SCALAR, scale},
       {TW_ARGUMENT_PER_ROW, .array = {upload(device, TW_I8, 1 + M), 1, .dtype = TW_I8}},
       {TW_ARGUMENT_PER_COL, .array = {upload(device, TW_I32, N), .dtype = TW_I32}},
       {TW_ARGUMENT_PER_ELEMENT, .array = {upload(device, TW_E4M3, (size_t)M * N),
                                           .layout = TW_COL_MAJOR, .dtype = TW_E4M3}},
       {TW_ARGUMENT_SCALAR, 0.5}}};
}

static void release(const tw_epilogue_arguments *arguments) {
  for (size_t nth = 0; nth < arguments->count; nth++) {
    if (arguments->list[nth].array.buffer) clReleaseMemObject(arguments->list[nth].array.buffer);
  }
}

static uint64_t compiles(const test_device *device) {
  tw_cache_stats stats = {sizeof stats};
  ASSERT_OK(tw_context_cache_stats(device->context, &stats, &failure));
  return stats.misses;
}

static void every_kind_arrives_and_new_values_compile_nothing(void **state) {
  static const tw_problem KINDS[] = {
      {.beta = 1},
      {.config = REGISTERS "swap=on,split_k=2,writer=staged"},
      {.dtype = TW_F64, .c.layout = TW_COL_MAJOR},
      {.config = REGISTERS "lhs.pack=on,rhs.pack=on"},
      {.config = "tile=mma,stage_m=32,stage_n=32,pipeline=simple",
       .dtype = TW_F16,
       .c.dtype = TW_F32},
  };
  for (size_t kind = 0; kind < TW_COUNT(KINDS); kind++) {
    if (!is_sampled(kind, 3)) continue;
    uint64_t before = 0;
    for (int round = 0; round < 2; round++) {
      scale = 3 - 4 * round;
      const tw_epilogue_arguments arguments = all_kinds(*state);
      matmul_case spec = {KINDS[kind], .pitch = PITCH_ALIGNED, .epilogue = with_all_kinds};
      spec.problem.m = M;
      spec.problem.n = N;
      spec.problem.k = K;
      spec.problem.alpha = 1;
      spec.problem.epilogue_source =
          spec.problem.dtype == TW_F64 ? ALL_KINDS("double") : ALL_KINDS("float");
      spec.problem.epilogue_arguments = &arguments;
      uint64_t panels = 2;
      const bool packs = spec.problem.config && strstr(spec.problem.config, "pack");
      ASSERT_OK(packs ? run_in_panels(*state, &spec, 0.1, &panels, &failure)
                      : run_case(*state, &spec, &failure));
      assert_true(panels > 1);
      if (round) assert_int_equal(compiles(*state), before);
      before = compiles(*state);
      release(&arguments);
    }
  }
}

enum { LARGE_M = 1203, LARGE_N = 2189, LARGE_LD = 2208 };

static double with_residual(double value, size_t row, size_t col) {
  return value + value_at(OFFSET + row * LARGE_LD + col);
}

// There are more blocks than work-groups, and Hopper copies each one's part to local memory.
static void a_large_ragged_matrix_arrives_whole(void **state) {
  const test_device *device = *state;
  static const struct {
    tw_dtype dtype;
    const char *config;
  } KINDS[] = {
      {TW_F16, NULL},
      {TW_BF16, "tile=wgmma,swap=off,stage_m=128,stage_n=128,planes=8,consumers=2,split_k=1"},
      {TW_I8, "tile=wgmma,swap=off,stage_m=128,stage_n=96,planes=8,consumers=1,split_k=2"},
      {TW_F32, "tile=wgmma,swap=off,stage_m=64,stage_n=128,planes=4,consumers=1,split_k=1"},
  };
  const bool has_wgmma = tw_context_check_feature(device->context, "wgmma", NULL) == TW_OK;
  for (size_t kind = 0; kind < (has_wgmma ? TW_COUNT(KINDS) : 1); kind++) {
    const tw_dtype dtype = KINDS[kind].dtype;
    cl_mem residual = upload(device, dtype, OFFSET + LARGE_M * LARGE_LD);
    const tw_epilogue_arguments arguments = {
        sizeof arguments,
        1,
        {{TW_ARGUMENT_PER_ELEMENT, .array = {residual, OFFSET, LARGE_LD, .dtype = dtype}}}};
    ASSERT_MATMUL(device, .pitch = PITCH_ALIGNED, .epilogue = with_residual,
                  .problem = {.m = LARGE_M,
                              .n = LARGE_N,
                              .k = has_wgmma ? 264 : 8,
                              .alpha = 1,
                              .dtype = TW_F16,
                              .config = KINDS[kind].config,
                              .epilogue_arguments = &arguments,
                              .epilogue_source =
                                  "float epilogue(float value, uint row, uint col, float more) {"
                                  " return value + more; }"});
    release(&arguments);
  }
}

// In the first, a pack's panels cut the batch.
static void the_batch_index_and_an_array_in_place_follow_each_product(void **state) {
  const test_device *device = *state;
  enum { SIDE = 16, EACH = SIDE * SIDE, PRODUCTS = 6, ELEMENTS = PRODUCTS * EACH };
  static const char *const CONFIGS[] = {REGISTERS "lhs.pack=on", NULL};
  cl_mem zeros = clCreateBuffer(device->opencl, CL_MEM_COPY_HOST_PTR, sizeof(float[ELEMENTS]),
                                (float[ELEMENTS]){0}, NULL);
  cl_mem workspace = clCreateBuffer(device->opencl, 0, 2 * sizeof(float[EACH]), NULL, NULL);
  for (size_t nth = 0; nth < TW_COUNT(CONFIGS); nth++) {
    tw_problem problem = tw_problem_of(SIDE, SIDE, SIDE);
    problem.batch_rank = 2;
    problem.batch[0] = 2;
    problem.batch[1] = 3;
    problem.a = problem.b = (tw_matrix){zeros, .batch_strides = {3 * (size_t)EACH, EACH}};
    problem.c = problem.a;
    problem.c.buffer = upload(device, TW_F32, ELEMENTS);
    const tw_epilogue_arguments arguments = {
        sizeof arguments,
        2,
        {{TW_ARGUMENT_BATCH_INDEX}, {TW_ARGUMENT_PER_ELEMENT, .array = problem.c}}};
    problem.epilogue_arguments = &arguments;
    problem.epilogue_source =
        "float epilogue(float value, uint row, uint col, uint batch, float old) {\n"
        "  return value + 100 * batch + old;\n}";
    problem.config = CONFIGS[nth];
    problem.workspace = workspace;
    ASSERT_OK(tw_matmul(device->context, device->queue, &problem, 0, NULL, NULL, &failure));
    float got[ELEMENTS] = {0};
    clEnqueueReadBuffer(device->queue, problem.c.buffer, CL_TRUE, 0, sizeof got, got, 0, NULL,
                        NULL);
    for (size_t at = 0; at < ELEMENTS; at++) {
      const size_t product = at / EACH;
      assert_true(got[at] == 100 * (double)product + value_at(at));
    }
    release(&arguments);
  }
  clReleaseMemObject(workspace);
  clReleaseMemObject(zeros);
}

static void what_would_go_wrong_is_refused(void **state) {
  const test_device *device = *state;
  tw_problem problem = tw_problem_of(8, 8, 8);
  problem.a.buffer = problem.b.buffer = upload(device, TW_F32, 64);
  problem.c.buffer = upload(device, TW_F32, 64);
  problem.epilogue_source = "float epilogue(float value, uint row, uint col) { return value; }";
  tw_epilogue_arguments arguments = {sizeof arguments, 1, {{TW_ARGUMENT_PER_ELEMENT}}};
  problem.epilogue_arguments = &arguments;
  tw_matrix *array = &arguments.list[0].array;
#define CALL tw_matmul(device->context, device->queue, &problem, 0, NULL, NULL, &failure)
  ASSERT_FAILS(CALL, TW_INVALID_ARGUMENT, "epilogue_arguments.list[0].array.buffer is NULL");
  *array = (tw_matrix){problem.a.buffer, .offset = 1};
  ASSERT_FAILS(CALL, TW_INVALID_ARGUMENT, "list[0].array: the buffer is too small");
  *array = (tw_matrix){problem.c.buffer, .layout = TW_COL_MAJOR};
  ASSERT_FAILS(CALL, TW_INVALID_ARGUMENT, "overlaps epilogue_arguments.list[0].array");
  *array = (tw_matrix){problem.a.buffer};
  ASSERT_FAILS(CALL, TW_COMPILE_FAILED, "epilogue");
  clReleaseMemObject(problem.a.buffer);
  clReleaseMemObject(problem.c.buffer);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_kind_arrives_and_new_values_compile_nothing),
      cmocka_unit_test(a_large_ragged_matrix_arrives_whole),
      cmocka_unit_test(the_batch_index_and_an_array_in_place_follow_each_product),
      cmocka_unit_test(what_would_go_wrong_is_refused),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
