// Bad calls and their status codes. The same program runs on the layer and on the real CLBlast.
// Given the layer's path, it also loads that, and compares the two on every pair of faults.
#include <dlfcn.h>

#include "base/numbers.h"
#include "client.h"

enum { PLAIN = 1, BATCHED = 2, STRIDED = 4, GEMV = 8, TEMP_SIZE = 16 };
enum { BATCHES_OF = BATCHED | STRIDED, GEMMS = PLAIN | BATCHES_OF };
enum { NONE, QUEUE, M, N, K, BATCHES, A, B = A + 4, C = B + 4, FIELD_COUNT = C + 4 };
enum { ELEMENTS, OFFSET, LD, STRIDE };  // of each operand; no elements means no buffer

typedef struct fault {
  int field, value;
} fault;

typedef struct bad_call {
  int routines;
  fault faults[2];  // the second must be noticed later
  CLBlastStatusCode code;
} bad_call;

// Row-major, with B transposed. Every buffer is just large enough for the batch. In Gemv, x and y
// lie in the buffers of B and C, with their ld as the increment.
static const size_t good_call[FIELD_COUNT] = {0,  1,  2, 3, 4,  2,  20, 1, 5,
                                              10, 31, 2, 5, 15, 18, 3,  4, 8};

static const bad_call bad_calls[] = {
    {GEMMS | GEMV | TEMP_SIZE, {{NONE}}, CLBlastSuccess},
    {GEMMS | GEMV | TEMP_SIZE, {{QUEUE, 0}, {M, 0}}, CLBlastInvalidCommandQueue},
    {TEMP_SIZE, {{M, 0}, {A + LD, 0}}, CLBlastSuccess},
    {BATCHES_OF, {{BATCHES, 0}, {N, 0}}, CLBlastInvalidBatchCount},
    {GEMMS | GEMV, {{M, 0}, {A + LD, 1}}, CLBlastInvalidDimension},
    {GEMMS | GEMV, {{N, 0}}, CLBlastInvalidDimension},
    {GEMMS, {{K, 0}}, CLBlastInvalidDimension},
    {STRIDED, {{C + STRIDE, 0}}, CLBlastInvalidDimension},
    {PLAIN | STRIDED | GEMV, {{A + LD, 2}, {A + ELEMENTS, 1}}, CLBlastInvalidLeadDimA},
    {PLAIN | STRIDED | GEMV, {{A + LD, 0}}, CLBlastInvalidLeadDimA},
    {PLAIN | STRIDED, {{B + LD, 3}, {C + LD, 2}}, CLBlastInvalidLeadDimB},
    {GEMMS, {{C + LD, 2}}, CLBlastInvalidLeadDimC},
    {BATCHED, {{C + LD, 2}, {A + LD, 3}}, CLBlastInvalidLeadDimC},
    {BATCHED, {{M, 1}, {A + LD, 1}}, CLBlastSuccess},
    {GEMMS, {{A + ELEMENTS, 9}, {B + LD, 3}}, CLBlastInsufficientMemoryA},
    {BATCHES_OF, {{A + ELEMENTS, 19}, {B + ELEMENTS, 1}}, CLBlastInsufficientMemoryA},
    {BATCHES_OF, {{B + OFFSET, 3}}, CLBlastInsufficientMemoryB},
    {BATCHES_OF, {{C + STRIDE, 9}}, CLBlastInsufficientMemoryC},
    {GEMMS | GEMV, {{A + ELEMENTS, 0}}, CLBlastInvalidMatrixA},
    {GEMMS, {{B + ELEMENTS, 0}}, CLBlastInvalidMatrixB},
    {GEMMS, {{C + ELEMENTS, 0}}, CLBlastInvalidMatrixC},
    {GEMV, {{A + ELEMENTS, 8}, {B + LD, 0}}, CLBlastInsufficientMemoryA},
    {GEMV, {{B + LD, 0}, {B + ELEMENTS, 0}}, CLBlastInvalidIncrementX},
    {GEMV, {{B + ELEMENTS, 0}, {C + LD, 0}}, CLBlastInvalidVectorX},
    {GEMV, {{B + ELEMENTS, 12}, {C + LD, 0}}, CLBlastInsufficientMemoryX},
    {GEMV, {{C + LD, 0}, {C + ELEMENTS, 0}}, CLBlastInvalidIncrementY},
    {GEMV, {{C + ELEMENTS, 0}}, CLBlastInvalidVectorY},
    {GEMV, {{C + ELEMENTS, 7}}, CLBlastInsufficientMemoryY},
    {GEMV, {{B + ELEMENTS, 13}, {C + ELEMENTS, 8}}, CLBlastSuccess},
};

static opencl cl;
static const char *layer_path;

// `library` is a handle for dlsym.
static CLBlastStatusCode code_of(void *library, int routine, fault first, fault second) {
  size_t call[FIELD_COUNT];
  memcpy(call, good_call, sizeof call);
  call[first.field] = (size_t)first.value;
  call[second.field] = (size_t)second.value;
  cl_mem buffers[FIELD_COUNT] = {0};
  size_t offsets[FIELD_COUNT][2];
  for (int x = A; x <= C; x += B - A) {
    if (call[x + ELEMENTS]) buffers[x] = new_buffer(cl, NULL, call[x + ELEMENTS] * sizeof(float));
    offsets[x][0] = call[x + OFFSET];
    offsets[x][1] = call[x + OFFSET] + call[x + STRIDE];
  }
  cl_command_queue queue = call[QUEUE] ? cl.queue : NULL;
  const float ones[] = {1, 1};
  size_t bytes;

#define CALL(name, ...)                                                                   \
  ((__typeof__(&(name)))dlsym(library, #name))(CLBlastLayoutRowMajor, CLBlastTransposeNo, \
                                               __VA_ARGS__)
#define SHAPE CLBlastTransposeYes, call[M], call[N], call[K]
#define PLACE(x) call[(x) + OFFSET], call[(x) + LD]
#define ONE(x) buffers[x], PLACE(x)
#define LISTED(x) buffers[x], offsets[x], call[(x) + LD]
#define SPACED(x) ONE(x), call[(x) + STRIDE]
  CLBlastStatusCode code;
  switch (routine) {
    case PLAIN:
      code = CALL(CLBlastSgemm, SHAPE, 1, ONE(A), ONE(B), 1, ONE(C), &queue, NULL);
      break;
    case BATCHED:
      code = CALL(CLBlastSgemmBatched, SHAPE, ones, LISTED(A), LISTED(B), ones, LISTED(C),
                  call[BATCHES], &queue, NULL);
      break;
    case STRIDED:
      code = CALL(CLBlastSgemmStridedBatched, SHAPE, 1, SPACED(A), SPACED(B), 1, SPACED(C),
                  call[BATCHES], &queue, NULL);
      break;
    case GEMV:
      code = CALL(CLBlastSgemv, call[M], call[N], 1, ONE(A), ONE(B), 1, ONE(C), &queue, NULL);
      break;
    default:
      code = CALL(CLBlastSGemmTempBufferSize, SHAPE, PLACE(A), PLACE(B), PLACE(C), &queue, &bytes);
  }
  check(clFinish(cl.queue), "clFinish");
  for (int x = A; x <= C; x += B - A) {
    if (buffers[x]) clReleaseMemObject(buffers[x]);
  }
  return code;
}

static void bad_calls_get_the_codes_of_clblast(void **state) {
  (void)state;
  int wrong = 0;
  for (const bad_call *bad = bad_calls; bad < bad_calls + TW_COUNT(bad_calls); bad++) {
    for (int routine = PLAIN; routine <= TEMP_SIZE; routine *= 2) {
      if (!(bad->routines & routine)) continue;
      const CLBlastStatusCode code = code_of(RTLD_DEFAULT, routine, bad->faults[0], bad->faults[1]);
      if (code == bad->code) continue;
      print_error("row %td, routine %d: %d, not %d\n", bad - bad_calls, routine, code, bad->code);
      wrong++;
    }
  }
  assert_int_equal(wrong, 0);
}

// CLBlast lets the rows of a listed A or B overlap. The manual names this difference.
static bool is_known_difference(int routine, CLBlastStatusCode real, CLBlastStatusCode ours) {
  return real == CLBlastSuccess && routine == BATCHED &&
         (ours == CLBlastInvalidLeadDimA || ours == CLBlastInvalidLeadDimB);
}

static void any_two_faults_are_noticed_in_the_same_order(void **state) {
  (void)state;
  void *layer = dlopen(layer_path, RTLD_NOW | RTLD_LOCAL);
  assert_non_null(layer);
  assert_ptr_not_equal(dlsym(layer, "CLBlastSgemv"), dlsym(RTLD_DEFAULT, "CLBlastSgemv"));
  const fault faults[] = {
      {NONE, 0},
      {QUEUE, 0},
      {M, 0},
      {N, 0},
      {K, 0},
      {BATCHES, 0},
      {A + ELEMENTS, 0},
      {A + ELEMENTS, 8},
      {A + OFFSET, 2},
      {A + LD, 2},
      {A + STRIDE, 11},
      {B + ELEMENTS, 0},
      {B + ELEMENTS, 12},
      {B + OFFSET, 3},
      {B + LD, 0},
      {B + STRIDE, 16},
      {C + ELEMENTS, 0},
      {C + ELEMENTS, 7},
      {C + OFFSET, 4},
      {C + LD, 0},
      {C + STRIDE, 9},
  };
  int wrong = 0;
  for (int routine = PLAIN; routine <= TEMP_SIZE; routine *= 2) {
    for (const fault *first = faults; first < faults + TW_COUNT(faults); first++) {
      for (const fault *second = faults; second <= first; second++) {
        const CLBlastStatusCode real = code_of(RTLD_DEFAULT, routine, *first, *second);
        const CLBlastStatusCode ours = code_of(layer, routine, *first, *second);
        if (ours == real || is_known_difference(routine, real, ours)) continue;
        print_error("routine %d, faults %td and %td: %d, not %d\n", routine, first - faults,
                    second - faults, ours, real);
        wrong++;
      }
    }
  }
  assert_int_equal(wrong, 0);
}

int main(int count, char **words) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(bad_calls_get_the_codes_of_clblast),
      cmocka_unit_test(any_two_faults_are_noticed_in_the_same_order),
  };
  layer_path = words[1];
  if (count == 1) cmocka_set_test_filter("bad_calls_*");
  cl = open_test_device();
  const int failures = cmocka_run_group_tests(tests, NULL, NULL);
  CLBlastClearCache();
  close_device(cl);
  return failures;
}
