// The functions of CLBlast's C and C++ APIs. Those of C++ are C functions too, under their mangled
// names, so that the layer needs no C++ compiler or runtime.
#include <limits.h>
#include <stdint.h>

#include "clblast/contexts.h"
#include "clblast/routines.h"
#include "platform/compiler.h"
#include "platform/libraries.h"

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

#define ENTRY(name, parameters, ...) \
  TW_API int name parameters { return tw_clblast_serve(&(tw_clblast_call){__VA_ARGS__}); }

// The Itanium C++ ABI's letter for size_t.
#if SIZE_MAX == UINT_MAX
#define SIZE_LETTER j
#elif SIZE_MAX == ULONG_MAX
#define SIZE_LETTER m
#else
#define SIZE_LETTER y
#endif

// clang-format off
#define GEMM_PARAMETERS(T) SHAPE, T alpha, MATRIX(a), MATRIX(b), T beta, MATRIX(c), SUBMISSION
#define GEMM_FIELDS(dtype)                                                                         \
  GEMM, dtype, SHAPE_FIELDS, .batch_count = 1, .alphas = &alpha, .betas = &beta,                   \
  MATRIX_FIELDS(a), MATRIX_FIELDS(b), MATRIX_FIELDS(c), SUBMISSION_FIELDS

// What the two APIs share. A C++ enum is passed as an int, and a reference as a pointer.
#define API(T, dtype, gemm, batched, strided_batched, gemv, temp_buffer_size)                      \
  ENTRY(gemm, (GEMM_PARAMETERS(T), TW_MAY_BE_UNUSED cl_mem temp_buffer), GEMM_FIELDS(dtype))       \
  ENTRY(batched,                                                                                   \
        (SHAPE, const T *alphas, LISTED(a), LISTED(b), const T *betas, LISTED(c),                  \
         size_t batch_count, SUBMISSION),                                                          \
        GEMM_BATCHED, dtype, SHAPE_FIELDS, .batch_count = batch_count, .alphas = alphas,           \
        .betas = betas, LISTED_FIELDS(a), LISTED_FIELDS(b), LISTED_FIELDS(c), SUBMISSION_FIELDS)   \
  ENTRY(strided_batched,                                                                           \
        (SHAPE, T alpha, STRIDED(a), STRIDED(b), T beta, STRIDED(c), size_t batch_count,           \
         SUBMISSION),                                                                              \
        GEMM_STRIDED_BATCHED, dtype, SHAPE_FIELDS, .batch_count = batch_count, .alphas = &alpha,   \
        .betas = &beta, STRIDED_FIELDS(a), STRIDED_FIELDS(b), STRIDED_FIELDS(c),                   \
        SUBMISSION_FIELDS)                                                                         \
  ENTRY(gemv,                                                                                      \
        (int layout, int a_transpose, size_t m, size_t n, T alpha, MATRIX(a), MATRIX(b), T beta,   \
         MATRIX(c), SUBMISSION),                                                                   \
        GEMV, dtype, layout, a_transpose, AS_STORED, m, n, .batch_count = 1, .alphas = &alpha,     \
        .betas = &beta, MATRIX_FIELDS(a), MATRIX_FIELDS(b), MATRIX_FIELDS(c), SUBMISSION_FIELDS)   \
  ENTRY(temp_buffer_size,                                                                          \
        (SHAPE, size_t a_offset, size_t a_ld, size_t b_offset, size_t b_ld, size_t c_offset,       \
         size_t c_ld, cl_command_queue *queue, size_t *size),                                      \
        GEMM_TEMP_BUFFER_SIZE, dtype, SHAPE_FIELDS, .a = {NULL, a_offset, a_ld},                   \
        .b = {NULL, b_offset, b_ld}, .c = {NULL, c_offset, c_ld}, .queue = queue, .size = size)

#define C_API(letter, T, dtype)                                                                    \
  ENTRY(CLBlast##letter##gemm, (GEMM_PARAMETERS(T)), GEMM_FIELDS(dtype))                           \
  API(T, dtype, CLBlast##letter##gemmWithTempBuffer, CLBlast##letter##gemmBatched,                 \
      CLBlast##letter##gemmStridedBatched, CLBlast##letter##gemv,                                  \
      CLBlast##letter##GemmTempBufferSize)

// Names by the Itanium C++ ABI. `code` is the template's argument, and z the letter for size_t.
// A type that a name repeats is written as the place of its first mention, and s3 to sA are those
// places. They are two further on for std::complex, which takes two itself.
#define NAME(name, code, to_queue, rest)                                                           \
  _ZN7clblast##name##I##code##EENS_10StatusCodeENS_6LayoutENS_9TransposeE##to_queue                \
  ##PP17_cl_command_queue##rest
#define MANGLED_API(T, dtype, code, z, s3, s4, s6, s8, sA)                                         \
  API(T, dtype,                                                                                    \
      NAME(4Gemm, code, s3##z##z##z##T_P7_cl_mem##z##z##s6##z##z##s4##s6##z##z, PP9_cl_event##s6), \
      NAME(11GemmBatched, code,                                                                    \
           s3##z##z##z##PKT_P7_cl_memPK##z##z##s8##sA##z##s6##s8##sA##z##z, PP9_cl_event),         \
      NAME(18GemmStridedBatched, code,                                                             \
           s3##z##z##z##T_P7_cl_mem##z##z##z##s6##z##z##z##s4##s6##z##z##z##z, PP9_cl_event),      \
      NAME(4Gemv, code, z##z##T_P7_cl_mem##z##z##s6##z##z##s4##s6##z##z, PP9_cl_event),            \
      NAME(18GemmTempBufferSize, code, s3##z##z##z##z##z##z##z##z##z, R##z))
#define CPP_API(...) MANGLED_API(__VA_ARGS__) /* expands SIZE_LETTER */

#define REAL_TYPE(letter, T, dtype, code)                                                          \
  C_API(letter, T, dtype) CPP_API(T, dtype, code, SIZE_LETTER, S3_, S4_, S6_, S8_, SA_)
#define COMPLEX_TYPE(letter, T, dtype, code)                                                       \
  typedef struct { T real, imaginary; } complex_##T; /* passed as std::complex is */               \
  C_API(letter, cl_##T##2, dtype)                                                                  \
  CPP_API(complex_##T, dtype, St7complexI##code##E, SIZE_LETTER, S5_, S6_, S8_, SA_, SC_)
// clang-format on

REAL_TYPE(H, cl_half, TW_F16, t)
REAL_TYPE(S, float, TW_F32, f)
REAL_TYPE(D, double, TW_F64, d)
COMPLEX_TYPE(C, float, TW_C64, f)
COMPLEX_TYPE(Z, double, TW_C128, d)

// Also clears the cache of the real CLBlast, if it is loaded behind the layer.
static int clear_cache(const char *symbol) {
  tw_clblast_forget_contexts();
  int (*clear_next)(void) = (int (*)(void))tw_find_hidden_function(symbol);
  return clear_next ? clear_next() : CL_SUCCESS;
}

TW_API int CLBlastClearCache(void) { return clear_cache(__func__); }

// NOLINTNEXTLINE(bugprone-reserved-identifier)
TW_API int _ZN7clblast10ClearCacheEv(void) { return clear_cache(__func__); }
