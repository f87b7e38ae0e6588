// A program written for CLBlast alone. The layer comes in by link order or by LD_PRELOAD.
// The argument is a pattern for the tests to run.
#include <CL/cl_half.h>
#include <pthread.h>
#ifndef _WIN32
#include <dlfcn.h>
#endif

#include "client.h"

enum { M = 13, N = 9, K = 21, LD = 24, OFFSET = 4, STRIDE = LD * LD, CAPACITY = 4 * STRIDE };

static opencl cl;

typedef struct call {
  size_t element_bytes;
  CLBlastLayout layout;
  CLBlastTranspose a_transpose, b_transpose;
  size_t batches;      // 0: the plain entry point
  bool shares_buffer;  // A, B and C are blocks of one wider matrix, side by side
} call;

static const float alpha = 2;
static const float beta = -0.5F;

static cl_mem buffer_of(opencl device, const double *values, size_t element_bytes) {
  union {
    cl_half f16[CAPACITY];
    float f32[CAPACITY];
    double f64[CAPACITY];
  } data;
  for (size_t nth = 0; nth < CAPACITY; nth++) {
    if (element_bytes == 2) data.f16[nth] = cl_half_from_double(values[nth], CL_HALF_RTE);
    if (element_bytes == 4) data.f32[nth] = (float)values[nth];
    if (element_bytes == 8) data.f64[nth] = values[nth];
  }
  return new_buffer(device, &data, CAPACITY * element_bytes);
}

static size_t place_of(const call *shape, CLBlastTranspose transpose, size_t ld, size_t row,
                       size_t col) {
  const bool swapped = transpose != CLBlastTransposeNo;
  const size_t stored_row = swapped ? col : row;
  const size_t stored_col = swapped ? row : col;
  return shape->layout == CLBlastLayoutRowMajor ? stored_row * ld + stored_col
                                                : stored_col * ld + stored_row;
}

#define CALL(name, alpha, beta)                                                                   \
  (shape.batches                                                                                  \
       ? name##StridedBatched(shape.layout, shape.a_transpose, shape.b_transpose, M, N, K, alpha, \
                              a, offsets[0], ld, STRIDE, b, offsets[1], ld, 0, beta, c,           \
                              offsets[2], ld, STRIDE, shape.batches, &device.queue, &done)        \
       : name(shape.layout, shape.a_transpose, shape.b_transpose, M, N, K, alpha, a, offsets[0],  \
              ld, b, offsets[1], ld, beta, c, offsets[2], ld, &device.queue, &done))

// Whether all of C's buffer, gaps included, ends up as plain C arithmetic has it.
static bool is_exact(opencl device, call shape) {
  const size_t ld = shape.shares_buffer ? 3 * LD : LD;
  const size_t gap = shape.shares_buffer ? LD : OFFSET;
  const size_t offsets[3] = {OFFSET, OFFSET + gap, OFFSET + 2 * gap};
  double values[CAPACITY];
  double expected[CAPACITY];
  for (size_t nth = 0; nth < CAPACITY; nth++) values[nth] = (double)(nth * nth % 11) - 5;
  memcpy(expected, values, sizeof values);
  for (size_t nth = 0; nth < (shape.batches ? shape.batches : 1) * M * N; nth++) {
    const size_t start = nth / (M * N) * STRIDE;
    const size_t row = nth / N % M;
    const size_t col = nth % N;
    double *sum =
        &expected[offsets[2] + start + place_of(&shape, CLBlastTransposeNo, ld, row, col)];
    *sum *= beta;
    for (size_t step = 0; step < K; step++) {
      *sum += alpha *
              values[offsets[0] + start + place_of(&shape, shape.a_transpose, ld, row, step)] *
              values[offsets[1] + place_of(&shape, shape.b_transpose, ld, step, col)];
    }
  }

  cl_mem inputs = buffer_of(device, values, shape.element_bytes);
  cl_mem output = buffer_of(device, values, shape.element_bytes);
  cl_mem right = buffer_of(device, expected, shape.element_bytes);
  cl_mem a = shape.shares_buffer ? output : inputs;
  cl_mem b = a;
  cl_mem c = output;
  cl_event done = NULL;
  const CLBlastStatusCode code = shape.element_bytes == 2
                                     ? CALL(CLBlastHgemm, cl_half_from_float(alpha, CL_HALF_RTE),
                                            cl_half_from_float(beta, CL_HALF_RTE))
                                 : shape.element_bytes == 4 ? CALL(CLBlastSgemm, alpha, beta)
                                                            : CALL(CLBlastDgemm, alpha, beta);
  const bool completed = code == CLBlastSuccess && clWaitForEvents(1, &done) == CL_SUCCESS;
  if (completed) clReleaseEvent(done);

  const size_t bytes = CAPACITY * shape.element_bytes;
  download(device, output, values, bytes);
  download(device, right, expected, bytes);
  clReleaseMemObject(inputs);
  clReleaseMemObject(output);
  clReleaseMemObject(right);
  return completed && memcmp((char *)values, (char *)expected, bytes) == 0;
}

static const call plain = {4,    CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, 0,
                           false};

#ifndef _WIN32
static bool is_served_by(const char *symbol, const char *file) {
  Dl_info info;
  return dladdr(dlsym(RTLD_DEFAULT, symbol), &info) && strstr(info.dli_fname, file);
}

static void loading_puts_gemm_in_the_layer(void **state) {
  (void)state;
  assert_true(is_served_by("CLBlastSgemm", "libtilewright-clblast.so"));
  assert_true(is_served_by("CLBlastHgemmStridedBatched", "libtilewright-clblast.so"));
  assert_true(is_exact(cl, plain));
}

static void loading_leaves_other_routines_to_clblast(void **state) {
  (void)state;
  assert_true(is_served_by("CLBlastSscal", "libclblast.so"));
  float values[] = {1, 2};
  cl_mem vector = new_buffer(cl, values, sizeof values);
  assert_int_equal(CLBlastSscal(2, 3, vector, 0, 1, &cl.queue, NULL), CLBlastSuccess);
  download(cl, vector, values, sizeof values);
  assert_true(values[0] == 3 && values[1] == 6);
  clReleaseMemObject(vector);
  assert_int_equal(CLBlastClearCache(), CLBlastSuccess);
}
#endif

static void types_layouts_and_batches_are_exact(void **state) {
  (void)state;
  const call calls[] = {
      {4, CLBlastLayoutColMajor, CLBlastTransposeNo, CLBlastTransposeNo, 3, false},
      {4, CLBlastLayoutColMajor, CLBlastTransposeYes, CLBlastTransposeNo, 0, false},
      {8, CLBlastLayoutRowMajor, CLBlastTransposeConjugate, CLBlastTransposeYes, 0, false},
      {8, CLBlastLayoutRowMajor, CLBlastTransposeYes, CLBlastTransposeConjugate, 2, false},
      {2, CLBlastLayoutColMajor, CLBlastTransposeNo, CLBlastTransposeYes, 0, false},
      {2, CLBlastLayoutColMajor, CLBlastTransposeNo, CLBlastTransposeYes, 2, false},
  };
  for (size_t nth = 0; nth < sizeof calls / sizeof *calls; nth++) {
    if (!is_exact(cl, calls[nth])) fail_msg("call %zu is wrong", nth);
  }
}

// Blocked factorisations update one block of a matrix from two others.
static void blocks_of_one_matrix_multiply(void **state) {
  (void)state;
  call blocks = plain;
  blocks.shares_buffer = true;
  assert_true(is_exact(cl, blocks));
}

static cl_uint references_to(cl_context context) {
  cl_uint count = 0;
  check(clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL),
        "clGetContextInfo");
  return count;
}

static void old_contexts_are_let_go(void **state) {
  (void)state;
  const opencl first = open_test_device();
  assert_true(is_exact(first, plain));
  const cl_uint while_kept = references_to(first.context);
  for (int nth = 0; nth < 16; nth++) {
    const opencl other = open_test_device();
    assert_true(is_exact(other, plain));
    close_device(other);
  }
  assert_in_range(references_to(first.context), 1, while_kept - 1);

  assert_true(is_exact(first, plain));
  assert_int_equal(CLBlastClearCache(), CLBlastSuccess);
  assert_in_range(references_to(first.context), 1, while_kept - 1);
  close_device(first);
}

static void *multiply_and_clear(void *exact) {
  for (int round = 0; round < 8; round++) {
    *(int *)exact += is_exact(cl, plain) && CLBlastClearCache() == CLBlastSuccess;
  }
  return NULL;
}

static void threads_may_clear_the_cache_during_calls(void **state) {
  (void)state;
  pthread_t threads[4];
  int exact[4] = {0};
  for (int nth = 0; nth < 4; nth++) {
    assert_int_equal(pthread_create(&threads[nth], NULL, multiply_and_clear, &exact[nth]), 0);
  }
  for (int nth = 0; nth < 4; nth++) pthread_join(threads[nth], NULL);
  for (int nth = 0; nth < 4; nth++) assert_int_equal(exact[nth], 8);
}

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {
#ifndef _WIN32
      cmocka_unit_test(loading_puts_gemm_in_the_layer),
      cmocka_unit_test(loading_leaves_other_routines_to_clblast),
#endif
      cmocka_unit_test(types_layouts_and_batches_are_exact),
      cmocka_unit_test(blocks_of_one_matrix_multiply),
      cmocka_unit_test(old_contexts_are_let_go),
      cmocka_unit_test(threads_may_clear_the_cache_during_calls),
  };
  if (argc > 1) cmocka_set_test_filter(argv[1]);
  cl = open_test_device();
  const int failures = cmocka_run_group_tests(tests, NULL, NULL);
  CLBlastClearCache();
  close_device(cl);
  return failures;
}
