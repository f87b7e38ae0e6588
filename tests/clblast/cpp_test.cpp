// A program written for CLBlast's C++ API alone. The argument is a pattern for the tests to run:
// those named any_* pass on the real CLBlast too.
#include <CL/cl_half.h>
#include <clblast.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <csetjmp>
#include <cstdarg>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

extern "C" {
#include <cmocka.h>
}

#include "driver.h"

namespace {

using clblast::Layout;
using clblast::StatusCode;
using clblast::Transpose;
using Offsets = std::vector<size_t>;
using Number = std::complex<double>;
using Numbers = std::vector<Number>;

constexpr size_t M = 13, N = 9, K = 21, LD = 24, STRIDE = LD * LD, CAPACITY = 6 * STRIDE;

cl_command_queue queue;

// A real type drops the imaginary part.
template <typename T>
T stored(Number value) {
  return static_cast<T>(value.real());
}

template <>
cl_half stored(Number value) {
  return cl_half_from_double(value.real(), CL_HALF_RTE);
}

template <>
std::complex<float> stored(Number value) {
  return std::complex<float>(value);
}

template <>
Number stored(Number value) {
  return value;
}

template <typename T>
Number value_of(T element) {
  return element;
}

template <>
Number value_of(cl_half element) {
  return cl_half_to_float(element);
}

template <typename T>
Number held(Number value) {
  return value_of(stored<T>(value));
}

constexpr Number ALPHA{2, -1}, BETA{-0.5, 1};

// A buffer of small whole numbers, so that every result is exact, and what it should come to hold.
template <typename T>
struct Buffer {
  Numbers expected;
  std::shared_ptr<_cl_mem> memory;

  explicit Buffer(size_t seed, cl_mem_flags flags = CL_MEM_READ_WRITE) {
    std::vector<T> elements;
    for (size_t nth = seed; nth < seed + CAPACITY; nth++) {
      const auto draw = [nth](size_t prime) {
        return static_cast<double>(nth * nth % prime % 5) - 2;
      };
      elements.push_back(stored<T>({draw(101), draw(103)}));
      expected.push_back(value_of(elements.back()));
    }
    cl_context context = nullptr;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, nullptr);
    memory.reset(clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, CAPACITY * sizeof(T),
                                elements.data(), nullptr),
                 clReleaseMemObject);
  }

  cl_mem operator()() const { return memory.get(); }

  // All of it, gaps included, as soon as the call's event is complete.
  bool is_as_expected(StatusCode code, cl_event done) const {
    if (code != StatusCode::kSuccess) return false;
    std::vector<T> elements(CAPACITY);
    const cl_int read = clEnqueueReadBuffer(queue, memory.get(), CL_TRUE, 0, CAPACITY * sizeof(T),
                                            elements.data(), 1, &done, nullptr);
    clReleaseEvent(done);
    return read == CL_SUCCESS &&
           std::equal(elements.begin(), elements.end(), expected.begin(),
                      [](T element, Number value) { return value_of(element) == value; });
  }
};

struct View {
  size_t offset, row_step, col_step;
  bool is_conjugated = false;
  Number read(const Numbers &from, size_t row, size_t col) const {
    return is_conjugated ? std::conj(from[at(row, col)]) : from[at(row, col)];
  }
  size_t at(size_t row, size_t col) const { return offset + row * row_step + col * col_step; }
};

View view_of(size_t offset, Layout layout, Transpose transpose = Transpose::kNo) {
  const bool by_rows = (layout == Layout::kRowMajor) == (transpose == Transpose::kNo);
  return {offset, by_rows ? LD : 1, by_rows ? 1 : LD, transpose == Transpose::kConjugate};
}

// Updates `c` from the values that the three had before, since they may be one.
void multiply(std::array<size_t, 3> mnk, Number alpha, const Numbers &a, View in_a,
              const Numbers &b, View in_b, Number beta, Numbers &c, View in_c) {
  Numbers result = c;
  for (size_t row = 0; row < mnk[0]; row++) {
    for (size_t col = 0; col < mnk[1]; col++) {
      Number &sum = result[in_c.at(row, col)];
      sum *= beta;
      for (size_t step = 0; step < mnk[2]; step++) {
        sum += alpha * in_a.read(a, row, step) * in_b.read(b, step, col);
      }
    }
  }
  c = result;
}

// Most tests share one layout and alignment, and so one kernel.
constexpr Layout COLS = Layout::kColMajor;
constexpr Transpose NO = Transpose::kNo, YES = Transpose::kYes, ADJOINT = Transpose::kConjugate;

template <typename T>
void expect_product(Number alpha, const Buffer<T> &a, size_t a_offset, const Buffer<T> &b,
                    size_t b_offset, Number beta, Buffer<T> &c, size_t c_offset) {
  multiply({M, N, K}, held<T>(alpha), a.expected, view_of(a_offset, COLS), b.expected,
           view_of(b_offset, COLS, ADJOINT), held<T>(beta), c.expected, view_of(c_offset, COLS));
}

template <typename T>
bool gemm_is_exact(const Buffer<T> &a, const Buffer<T> &b, Number beta, Buffer<T> &c,
                   cl_mem temp = nullptr) {
  expect_product(ALPHA, a, 8, b, 16, beta, c, 24);
  cl_event done = nullptr;
  const StatusCode code =
      clblast::Gemm(COLS, NO, ADJOINT, M, N, K, stored<T>(ALPHA), a(), 8, LD, b(), 16, LD,
                    stored<T>(beta), c(), 24, LD, &queue, &done, temp);
  return c.is_as_expected(code, done);
}

template <typename T>
bool gemm_takes_a_temp_buffer() {
  size_t bytes = SIZE_MAX;
  const StatusCode code = clblast::GemmTempBufferSize<T>(COLS, NO, ADJOINT, M, N, K, 8, LD, 16, LD,
                                                         24, LD, &queue, bytes);
  Buffer<T> c(3);
  return code == StatusCode::kSuccess && bytes <= CAPACITY * sizeof(T) &&
         gemm_is_exact(Buffer<T>(1), Buffer<T>(2), BETA, c, Buffer<T>(4)());
}

template <typename T>
bool strided_batch_is_exact() {
  Buffer<T> a(1), b(2), c(3);
  for (size_t nth = 0; nth < 3; nth++) {
    expect_product(ALPHA, a, 8 + nth * STRIDE, b, 16 + nth * 8, BETA, c, 24 + nth * 2 * STRIDE);
  }
  cl_event done = nullptr;
  const StatusCode code = clblast::GemmStridedBatched(
      COLS, NO, ADJOINT, M, N, K, stored<T>(ALPHA), a(), 8, LD, STRIDE, b(), 16, LD, 8,
      stored<T>(BETA), c(), 24, LD, 2 * STRIDE, 3, &queue, &done);
  return c.is_as_expected(code, done);
}

struct Batch {
  Numbers alphas, betas;
  Offsets a, b, c;
};

Batch even_batch() {
  return {{2, 2, 2}, {1, 1, 1}, {8, 16, 24}, {16, 16, 16}, {24, 24 + STRIDE, 24 + 2 * STRIDE}};
}

Batch uneven_batch() {
  return {{ALPHA, 0, -1, 0.5},
          {0, 2, 1, BETA},
          {STRIDE, 8, STRIDE, 40},
          {48, 32, 16, 0},
          {4 * STRIDE, 24, 2 * STRIDE + 8, STRIDE}};
}

template <typename T>
bool batch_is_exact(const Batch &batch, const Buffer<T> &a, const Buffer<T> &b, Buffer<T> &c) {
  std::vector<T> alphas, betas;
  for (size_t nth = 0; nth < batch.c.size(); nth++) {
    expect_product(batch.alphas[nth], a, batch.a[nth], b, batch.b[nth], batch.betas[nth], c,
                   batch.c[nth]);
    alphas.push_back(stored<T>(batch.alphas[nth]));
    betas.push_back(stored<T>(batch.betas[nth]));
  }
  cl_event done = nullptr;
  const StatusCode code = clblast::GemmBatched(
      COLS, NO, ADJOINT, M, N, K, alphas.data(), a(), batch.a.data(), LD, b(), batch.b.data(), LD,
      betas.data(), c(), batch.c.data(), LD, batch.c.size(), &queue, &done);
  return c.is_as_expected(code, done);
}

template <typename T>
bool batch_is_exact(const Batch &batch) {
  Buffer<T> c(3);
  return batch_is_exact(batch, Buffer<T>(1), Buffer<T>(2), c);
}

template <typename T>
bool gemv_is_exact(Layout layout, Transpose transpose, size_t x_inc, size_t y_inc) {
  Buffer<T> a(1), x(2), y(3);
  const size_t rows = transpose == NO ? M : K, depth = transpose == NO ? K : M;
  multiply({rows, 1, depth}, held<T>(ALPHA), a.expected, view_of(8, layout, transpose), x.expected,
           {1, x_inc, 0}, held<T>(BETA), y.expected, {3, y_inc, 0});
  cl_event done = nullptr;
  const StatusCode code = clblast::Gemv(layout, transpose, M, K, stored<T>(ALPHA), a(), 8, LD, x(),
                                        1, x_inc, stored<T>(BETA), y(), 3, y_inc, &queue, &done);
  return y.is_as_expected(code, done);
}

template <typename Function>
bool is_in_the_layer(Function *function) {
  Dl_info info;
  return dladdr(reinterpret_cast<void *>(function), &info) &&
         std::strstr(info.dli_fname, "libtilewright-clblast.so");
}

template <typename T>
int routines_in_the_layer() {
  return is_in_the_layer(clblast::Gemm<T>) + is_in_the_layer(clblast::GemmBatched<T>) +
         is_in_the_layer(clblast::GemmStridedBatched<T>) + is_in_the_layer(clblast::Gemv<T>) +
         is_in_the_layer(clblast::GemmTempBufferSize<T>);
}

template <typename T>
void check_every_routine() {
  assert_true(gemm_takes_a_temp_buffer<T>());
  assert_true(strided_batch_is_exact<T>());
  assert_true(batch_is_exact<T>(uneven_batch()));
  assert_true(gemv_is_exact<T>(COLS, ADJOINT, 1, 1));
}

void every_type_is_in_the_layer(void **) {
  assert_int_equal(routines_in_the_layer<cl_half>(), 5);
  assert_int_equal(routines_in_the_layer<float>(), 5);
  assert_int_equal(routines_in_the_layer<double>(), 5);
  assert_int_equal(routines_in_the_layer<std::complex<float>>(), 5);
  assert_int_equal(routines_in_the_layer<std::complex<double>>(), 5);
  assert_true(is_in_the_layer(clblast::ClearCache));
  assert_true(clblast::ClearCache() == StatusCode::kSuccess);
}

void any_routine_is_exact_in_float(void **) { check_every_routine<float>(); }
void every_routine_is_exact_in_half(void **) { check_every_routine<cl_half>(); }
void every_routine_is_exact_in_double(void **) { check_every_routine<double>(); }
void any_routine_is_exact_in_complex_float(void **) { check_every_routine<std::complex<float>>(); }
void every_routine_is_exact_in_complex_double(void **) { check_every_routine<Number>(); }

void any_gemv_layout_and_increment_is_exact(void **) {
  assert_true(gemv_is_exact<float>(Layout::kRowMajor, NO, 1, 1));
  assert_true(gemv_is_exact<float>(Layout::kColMajor, NO, 3, 1));
  assert_true(gemv_is_exact<float>(Layout::kRowMajor, YES, 3, 5));
}

void any_batch_may_be_even_in_some_arrays_alone(void **) {
  Batch batch = even_batch();
  assert_true(batch_is_exact<float>(batch));
  batch.betas[2] = 0;
  assert_true(batch_is_exact<float>(batch));
  batch = even_batch();
  batch.alphas[0] = 0;
  assert_true(batch_is_exact<float>(batch));
  batch = even_batch();
  batch.a = {24, 16, 8};
  assert_true(batch_is_exact<float>(batch));
  assert_true(batch_is_exact<float>({{ALPHA}, {BETA}, {8}, {16}, {24}}));
}

void a_zero_beta_leaves_its_matrix_unread(void **) {
  const Batch batch = uneven_batch();
  Buffer<float> c(3);
  const float nan = NAN;
  assert_int_equal(clEnqueueWriteBuffer(queue, c(), CL_TRUE, batch.c[0] * sizeof nan, sizeof nan,
                                        &nan, 0, nullptr, nullptr),
                   CL_SUCCESS);
  assert_true(batch_is_exact(batch, Buffer<float>(1), Buffer<float>(2), c));
}

// The first call of a kind also proves its kernel.
int launches_of(const Batch &batch) {
  if (!batch_is_exact<float>(batch)) return 0;
  kernel_launches = 0;
  return batch_is_exact<float>(batch) ? kernel_launches : 0;
}

void a_batch_is_one_launch(void **) {
  assert_int_equal(launches_of(even_batch()), 1);
  assert_int_equal(launches_of(uneven_batch()), 1);
}

// -1 if the result is wrong.
int copies_with_flags(cl_mem_flags inputs, cl_mem_flags output, Number beta) {
  Buffer<float> a(1, inputs), b(2, inputs), c(3, output);
  buffer_copies = 0;
  return gemm_is_exact(a, b, beta, c) ? buffer_copies : -1;
}

void any_flags_are_taken(void **) {
  assert_true(copies_with_flags(CL_MEM_WRITE_ONLY, CL_MEM_WRITE_ONLY, 1) >= 0);
  assert_true(copies_with_flags(CL_MEM_READ_ONLY, CL_MEM_READ_ONLY, 0) >= 0);
  Buffer<float> a(1, CL_MEM_WRITE_ONLY), c(3, CL_MEM_WRITE_ONLY);
  assert_true(batch_is_exact(uneven_batch(), a, a, c));
}

void only_what_the_flags_forbid_is_copied(void **) {
  assert_int_equal(copies_with_flags(CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, 0), 0);
  assert_int_equal(copies_with_flags(CL_MEM_WRITE_ONLY, CL_MEM_WRITE_ONLY, 0), 2);
  assert_int_equal(copies_with_flags(CL_MEM_WRITE_ONLY, CL_MEM_READ_ONLY, 0), 4);
}

void any_batch_may_lie_among_its_inputs(void **) {
  Buffer<float> all(1);
  const Batch batch = {{1, 2}, {1, 0}, {0, 4 * STRIDE}, {2 * STRIDE, 0}, {3 * STRIDE, STRIDE}};
  assert_true(batch_is_exact(batch, all, all, all));
}

void an_output_may_overlap_an_input_on_any_queue(void **) {
  cl_command_queue in_order = queue;
  queue = new_test_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  Buffer<float> both(1), b(2, CL_MEM_WRITE_ONLY);
  const bool is_exact = gemm_is_exact(both, b, 1, both);
  clReleaseCommandQueue(queue);
  queue = in_order;
  assert_true(is_exact);
}

}  // namespace

int main(int count, char **words) {
  const CMUnitTest tests[] = {
      cmocka_unit_test(every_type_is_in_the_layer),
      cmocka_unit_test(any_routine_is_exact_in_float),
      cmocka_unit_test(every_routine_is_exact_in_half),
      cmocka_unit_test(every_routine_is_exact_in_double),
      cmocka_unit_test(any_routine_is_exact_in_complex_float),
      cmocka_unit_test(every_routine_is_exact_in_complex_double),
      cmocka_unit_test(any_gemv_layout_and_increment_is_exact),
      cmocka_unit_test(any_batch_may_be_even_in_some_arrays_alone),
      cmocka_unit_test(a_zero_beta_leaves_its_matrix_unread),
      cmocka_unit_test(a_batch_is_one_launch),
      cmocka_unit_test(any_flags_are_taken),
      cmocka_unit_test(only_what_the_flags_forbid_is_copied),
      cmocka_unit_test(any_batch_may_lie_among_its_inputs),
      cmocka_unit_test(an_output_may_overlap_an_input_on_any_queue),
  };
  if (count > 1) cmocka_set_test_filter(words[1]);
  queue = new_test_queue(0);
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
