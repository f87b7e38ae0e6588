// Bad calls and their status codes. The same program runs on the layer and on the real CLBlast.

#include "client.h"

enum { M, N, K, BATCHES, A, B = A + 4, C = B + 4, FIELD_COUNT = C + 4 };
enum { ELEMENTS, OFFSET, LD, STRIDE };  // of each matrix; no elements means no buffer

typedef struct bad_call {
  int field, value;
  int other_field, other_value;  // a second fault, which must be noticed later; 0 for none
  CLBlastStatusCode code;
} bad_call;

// Row-major, with B transposed. Every buffer is just large enough.
static const size_t good_call[FIELD_COUNT] = {2, 3, 4, 2, 20, 1, 5, 10, 31, 2, 5, 15, 18, 3, 4, 8};

static const bad_call bad_calls[] = {
    {BATCHES, 0, N, 0, CLBlastInvalidBatchCount},
    {M, 0, A + LD, 1, CLBlastInvalidDimension},
    {N, 0, 0, 0, CLBlastInvalidDimension},
    {K, 0, 0, 0, CLBlastInvalidDimension},
    {C + STRIDE, 0, 0, 0, CLBlastInvalidDimension},
    {A + LD, 3, A + ELEMENTS, 1, CLBlastInvalidLeadDimA},
    {A + LD, 0, 0, 0, CLBlastInvalidLeadDimA},
    {B + LD, 3, C + LD, 2, CLBlastInvalidLeadDimB},
    {C + LD, 2, 0, 0, CLBlastInvalidLeadDimC},
    {A + ELEMENTS, 9, B + LD, 3, CLBlastInsufficientMemoryA},
    {A + ELEMENTS, 19, 0, 0, CLBlastInsufficientMemoryA},
    {B + OFFSET, 3, 0, 0, CLBlastInsufficientMemoryB},
    {C + STRIDE, 9, 0, 0, CLBlastInsufficientMemoryC},
    {A + ELEMENTS, 0, 0, 0, CLBlastInvalidMatrixA},
    {B + ELEMENTS, 0, 0, 0, CLBlastInvalidMatrixB},
    {C + ELEMENTS, 0, 0, 0, CLBlastInvalidMatrixC},
};

static CLBlastStatusCode code_of(opencl cl, const bad_call *bad) {
  size_t call[FIELD_COUNT];
  for (int field = 0; field < FIELD_COUNT; field++) call[field] = good_call[field];
  call[bad->field] = (size_t)bad->value;
  if (bad->other_field) call[bad->other_field] = (size_t)bad->other_value;
  cl_mem buffers[3];
  for (int nth = 0; nth < 3; nth++) {
    const size_t elements = call[A + nth * (B - A) + ELEMENTS];
    buffers[nth] = elements ? new_buffer(cl, NULL, elements * sizeof(float)) : NULL;
  }
  const CLBlastStatusCode code = CLBlastSgemmStridedBatched(
      CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeYes, call[M], call[N], call[K], 1,
      buffers[0], call[A + OFFSET], call[A + LD], call[A + STRIDE], buffers[1], call[B + OFFSET],
      call[B + LD], call[B + STRIDE], 0, buffers[2], call[C + OFFSET], call[C + LD],
      call[C + STRIDE], call[BATCHES], &cl.queue, NULL);
  check(clFinish(cl.queue), "clFinish");
  for (int nth = 0; nth < 3; nth++) {
    if (buffers[nth]) clReleaseMemObject(buffers[nth]);
  }
  return code;
}

static void bad_calls_get_the_codes_of_clblast(void **state) {
  (void)state;
  const opencl cl = open_test_device();
  int wrong = 0;
  for (size_t nth = 0; nth < sizeof bad_calls / sizeof *bad_calls; nth++) {
    const CLBlastStatusCode code = code_of(cl, &bad_calls[nth]);
    if (code != bad_calls[nth].code)
      print_error("call %zu: %d, not %d\n", nth, code, bad_calls[nth].code);
    wrong += code != bad_calls[nth].code;
  }
  const CLBlastStatusCode with_no_fault = code_of(cl, &(bad_call){.field = M, .value = 2});
  CLBlastClearCache();
  close_device(cl);
  assert_int_equal(wrong, 0);
  assert_int_equal(with_no_fault, CLBlastSuccess);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(bad_calls_get_the_codes_of_clblast)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
