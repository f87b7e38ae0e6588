// The functions of CLBlast's C and C++ APIs. Those of C++ are C functions too, under their mangled
// names, so that the layer needs no C++ compiler or runtime.
#include <dlfcn.h>

#include "clblast/contexts.h"
#include "clblast/routines.h"

// Runs of parameters, and the fields of a call that they fill.
#define SHAPE int layout, int a_transpose, int b_transpose, size_t m, size_t n, size_t k
#define SHAPE_FIELDS \
  .layout = layout, .a_transpose = a_transpose, .b_transpose = b_transpose, .m = m, .n = n, .k = k
#define MATRIX(x) cl_mem x##_buffer, size_t x##_offset, size_t x##_ld
#define MATRIX_FIELDS(x) .x.buffer = x##_buffer, .x.offset = x##_offset, .x.ld = x##_ld
#define STRIDED(x) MATRIX(x), size_t x##_stride
#define STRIDED_FIELDS(x) MATRIX_FIELDS(x), .x.stride = x##_stride
#define LISTED(x) cl_mem x##_buffer, const size_t *x##_offsets, size_t x##_ld
#define LISTED_FIELDS(x) .x.buffer = x##_buffer, .x.offsets = x##_offsets, .x.ld = x##_ld
#define SUBMISSION cl_command_queue *queue, cl_event *event
#define SUBMISSION_FIELDS .queue = queue, .event = event

// Defines the function that the linker knows as `symbol`.
#define ENTRY(name, symbol, parameters, ...)  \
  TW_API int name parameters __asm__(symbol); \
  int name parameters { return tw_clblast_serve(&(tw_clblast_call){__VA_ARGS__}); }

// clang-format off
#define GEMM_PARAMETERS(T) SHAPE, T alpha, MATRIX(a), MATRIX(b), T beta, MATRIX(c), SUBMISSION
#define GEMM_FIELDS(dtype)                                                                         \
  GEMM, dtype, SHAPE_FIELDS, .batch_count = 1, .alphas = &alpha, .betas = &beta,                   \
  MATRIX_FIELDS(a), MATRIX_FIELDS(b), MATRIX_FIELDS(c), SUBMISSION_FIELDS
#define UNUSED(parameter) parameter __attribute__((unused))

// What the two APIs share. A C++ enum is passed as an int, and a reference as a pointer.
#define API(prefix, T, dtype, gemm, batched, strided_batched, gemv, temp_buffer_size)              \
  ENTRY(prefix##_gemm, gemm, (GEMM_PARAMETERS(T), UNUSED(cl_mem temp_buffer)), GEMM_FIELDS(dtype)) \
  ENTRY(prefix##_batched, batched,                                                                 \
        (SHAPE, const T *alphas, LISTED(a), LISTED(b), const T *betas, LISTED(c),                  \
         size_t batch_count, SUBMISSION),                                                          \
        GEMM_BATCHED, dtype, SHAPE_FIELDS, .batch_count = batch_count, .alphas = alphas,           \
        .betas = betas, LISTED_FIELDS(a), LISTED_FIELDS(b), LISTED_FIELDS(c), SUBMISSION_FIELDS)   \
  ENTRY(prefix##_strided_batched, strided_batched,                                                 \
        (SHAPE, T alpha, STRIDED(a), STRIDED(b), T beta, STRIDED(c), size_t batch_count,           \
         SUBMISSION),                                                                              \
        GEMM_STRIDED_BATCHED, dtype, SHAPE_FIELDS, .batch_count = batch_count, .alphas = &alpha,   \
        .betas = &beta, STRIDED_FIELDS(a), STRIDED_FIELDS(b), STRIDED_FIELDS(c),                   \
        SUBMISSION_FIELDS)                                                                         \
  ENTRY(prefix##_gemv, gemv,                                                                       \
        (int layout, int a_transpose, size_t m, size_t n, T alpha, MATRIX(a), MATRIX(b), T beta,   \
         MATRIX(c), SUBMISSION),                                                                   \
        GEMV, dtype, layout, a_transpose, AS_STORED, m, n, .batch_count = 1, .alphas = &alpha,     \
        .betas = &beta, MATRIX_FIELDS(a), MATRIX_FIELDS(b), MATRIX_FIELDS(c), SUBMISSION_FIELDS)   \
  ENTRY(prefix##_temp_buffer_size, temp_buffer_size,                                               \
        (SHAPE, size_t a_offset, size_t a_ld, size_t b_offset, size_t b_ld, size_t c_offset,       \
         size_t c_ld, cl_command_queue *queue, size_t *size),                                      \
        GEMM_TEMP_BUFFER_SIZE, dtype, SHAPE_FIELDS, .a = {NULL, a_offset, a_ld},                   \
        .b = {NULL, b_offset, b_ld}, .c = {NULL, c_offset, c_ld}, .queue = queue, .size = size)

#define C_API(letter, T, dtype)                                                                    \
  ENTRY(c_##letter##_plain_gemm, "CLBlast" #letter "gemm", (GEMM_PARAMETERS(T)),                   \
        GEMM_FIELDS(dtype))                                                                        \
  API(c_##letter, T, dtype, "CLBlast" #letter "gemmWithTempBuffer",                                \
      "CLBlast" #letter "gemmBatched", "CLBlast" #letter "gemmStridedBatched",                     \
      "CLBlast" #letter "gemv", "CLBlast" #letter "GemmTempBufferSize")

// Names by the Itanium C++ ABI, where size_t is unsigned long. `code` is the template's argument.
// A type that a name repeats is written as the place of its first mention, and s3 to sA are those
// places. They are two further on for std::complex, which takes two itself.
#define NAME(name, code) "_ZN7clblast" name "I" code "EENS_10StatusCodeENS_6LayoutENS_9TransposeE"
#define MEM "P7_cl_mem"
#define QUEUE "PP17_cl_command_queue"
#define EVENT "PP9_cl_event"
#define CPP_API(letter, T, dtype, code, s3, s4, s6, s8, sA)                                        \
  API(cpp_##letter, T, dtype,                                                                      \
      NAME("4Gemm", code) s3 "mmmT_" MEM "mm" s6 "mm" s4 s6 "mm" QUEUE EVENT s6,                   \
      NAME("11GemmBatched", code) s3 "mmmPKT_" MEM "PKmm" s8 sA "m" s6 s8 sA "mm" QUEUE EVENT,     \
      NAME("18GemmStridedBatched", code) s3 "mmmT_" MEM "mmm" s6 "mmm" s4 s6 "mmmm" QUEUE EVENT,   \
      NAME("4Gemv", code) "mmT_" MEM "mm" s6 "mm" s4 s6 "mm" QUEUE EVENT,                          \
      NAME("18GemmTempBufferSize", code) s3 "mmmmmmmmm" QUEUE "Rm")

#define REAL_TYPE(letter, T, dtype, code)                                                          \
  C_API(letter, T, dtype) CPP_API(letter, T, dtype, code, "S3_", "S4_", "S6_", "S8_", "SA_")
#define COMPLEX_TYPE(letter, T, dtype, code)                                                       \
  typedef struct { T real, imaginary; } complex_##T; /* passed as std::complex is */               \
  C_API(letter, cl_##T##2, dtype)                                                                  \
  CPP_API(letter, complex_##T, dtype, "St7complexI" code "E", "S5_", "S6_", "S8_", "SA_", "SC_")
// clang-format on

REAL_TYPE(H, cl_half, TW_F16, "t")
REAL_TYPE(S, float, TW_F32, "f")
REAL_TYPE(D, double, TW_F64, "d")
COMPLEX_TYPE(C, float, TW_C64, "f")
COMPLEX_TYPE(Z, double, TW_C128, "d")

// Also clears the cache of the real CLBlast, if it is loaded behind the layer.
static int clear_cache(const char *symbol) {
  tw_clblast_forget_contexts();
  int (*clear_next)(void) = (int (*)(void))dlsym(RTLD_NEXT, symbol);
  return clear_next ? clear_next() : CL_SUCCESS;
}

TW_API int CLBlastClearCache(void) { return clear_cache("CLBlastClearCache"); }

#define CPP_CLEAR_CACHE "_ZN7clblast10ClearCacheEv"
TW_API int cpp_clear_cache(void) __asm__(CPP_CLEAR_CACHE);
int cpp_clear_cache(void) { return clear_cache(CPP_CLEAR_CACHE); }
