// A program that loads the layer for each piece of work, and unloads it again.
#include <dlfcn.h>

#include "client.h"

static const char *layer_path;

static void multiply_in_a_fresh_layer(opencl cl, cl_mem input, cl_mem output) {
  void *layer = dlopen(layer_path, RTLD_NOW | RTLD_LOCAL);
  assert_non_null(layer);
  __typeof__(&CLBlastSgemm) sgemm = (__typeof__(sgemm))dlsym(layer, "CLBlastSgemm");
  assert_non_null(sgemm);
  assert_int_equal(sgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeYes, 2, 3, 4, 1,
                         input, 1, 5, input, 2, 5, 0, output, 3, 4, &cl.queue, NULL),
                   CLBlastSuccess);
  check(clFinish(cl.queue), "clFinish");
  assert_int_equal(dlclose(layer), 0);
}

static cl_uint references_to(cl_context context) {
  cl_uint count = 0;
  check(clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL),
        "clGetContextInfo");
  return count;
}

static void rounds_of_loading_hold_no_more_than_the_first(void **state) {
  (void)state;
  enum { ROUNDS = 10 };
  const opencl cl = open_test_device();
  const float zeros[32] = {0};
  cl_mem input = new_buffer(cl, zeros, sizeof zeros);
  cl_mem output = new_buffer(cl, zeros, sizeof zeros);
  multiply_in_a_fresh_layer(cl, input, output);
  const cl_uint after_one = references_to(cl.context);
  for (int round = 0; round < ROUNDS; round++) multiply_in_a_fresh_layer(cl, input, output);
  // A leak adds to it in every round; the driver may be late to drop one or two of its own.
  assert_true(references_to(cl.context) < after_one + ROUNDS);
  clReleaseMemObject(input);
  clReleaseMemObject(output);
  close_device(cl);
}

int main(int count, char **words) {
  if (count != 2) die("usage: clblast-reloaded LAYER");
  layer_path = words[1];
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(rounds_of_loading_hold_no_more_than_the_first)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
