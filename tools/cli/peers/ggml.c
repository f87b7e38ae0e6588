// ggml's own CPU code, on the same weights. It rounds the activations to 8 bits.
#include <stdio.h>
#include <string.h>

#include "common/fail.h"
#include "common/numbers.h"
#include "peers/peer.h"

// Their places are ggml's numbers for them.
static const tw_dtype FORMATS[] = {
    [2] = TW_Q4_0,    [3] = TW_Q4_1,    [6] = TW_Q5_0,  [7] = TW_Q5_1,  [8] = TW_Q8_0,
    [10] = TW_Q2_K,   [11] = TW_Q3_K,   [12] = TW_Q4_K, [13] = TW_Q5_K, [14] = TW_Q6_K,
    [20] = TW_IQ4_NL, [23] = TW_IQ4_XS, [39] = TW_MXFP4};
enum { GGML_F32 = 0, GRAPH_NODES = 4, ARENA_BYTES = 1 << 14 };

typedef struct {
  size_t bytes;
  void *arena;
  bool leaves_tensors_empty;
} arena_options;

static struct {
  void *(*init)(arena_options options);
  void (*free)(void *context);
  void *(*new_tensor)(void *context, int type, int64_t length, int64_t slices);
  void *(*mul_mat)(void *context, void *weights, void *activations);
  void *(*new_graph)(void *context, size_t nodes, bool has_gradients);
  void (*build_graph)(void *graph, void *result);
  size_t (*tensor_bytes)(const void *tensor);
  void *(*wrap)(void *address, size_t bytes);
  void (*unwrap)(void *buffer);
  int (*place)(void *buffer, void *tensor, void *address);
  void *(*new_backend)(void);
  void (*set_threads)(void *backend, int count);
  int (*compute)(void *backend, void *graph);
  const char *(*version)(void);
  int (*has_avx2)(void), (*has_avx512)(void), (*has_neon)(void);
  void *backend;
} ggml;

static tw_status open_ggml(const session *on, char version[PEER_VERSION_CAPACITY],
                           tw_error *error) {
  if (!on->info.is_cpu) return FAIL(error, TW_UNSUPPORTED, "the device is not a CPU");
  static const char *const FILES[] = {TW_LIBRARY_FILE("libggml-cpu.so", "ggml-cpu.dll"), NULL};
  static const char *const BASE_FILES[] = {TW_LIBRARY_FILE("libggml-base.so", "ggml-base.dll"),
                                           NULL};
  static const symbol BASE_SYMBOLS[] = {{"ggml_init", &ggml.init},
                                        {"ggml_free", &ggml.free},
                                        {"ggml_new_tensor_2d", &ggml.new_tensor},
                                        {"ggml_mul_mat", &ggml.mul_mat},
                                        {"ggml_new_graph_custom", &ggml.new_graph},
                                        {"ggml_build_forward_expand", &ggml.build_graph},
                                        {"ggml_nbytes", &ggml.tensor_bytes},
                                        {"ggml_backend_cpu_buffer_from_ptr", &ggml.wrap},
                                        {"ggml_backend_buffer_free", &ggml.unwrap},
                                        {"ggml_backend_tensor_alloc", &ggml.place},
                                        {"ggml_backend_graph_compute", &ggml.compute},
                                        {"ggml_version", &ggml.version},
                                        {NULL, NULL}};
  static const symbol SYMBOLS[] = {{"ggml_backend_cpu_init", &ggml.new_backend},
                                   {"ggml_backend_cpu_set_n_threads", &ggml.set_threads},
                                   {"ggml_cpu_has_avx2", &ggml.has_avx2},
                                   {"ggml_cpu_has_avx512", &ggml.has_avx512},
                                   {"ggml_cpu_has_neon", &ggml.has_neon},
                                   {NULL, NULL}};
  TRY(load_library(BASE_FILES, BASE_SYMBOLS, error));
  TRY(load_library(FILES, SYMBOLS, error));
  ggml.backend = ggml.new_backend();
  if (!ggml.backend) return NO_MEMORY(error);
  ggml.set_threads(ggml.backend, (int)on->info.compute_units);
  const char *vectors = ggml.has_avx512() ? "AVX-512"
                        : ggml.has_avx2() ? "AVX2"
                        : ggml.has_neon() ? "NEON"
                                          : "no AVX2";
  snprintf(version, PEER_VERSION_CAPACITY, "%s, built with %s, %d threads", ggml.version(), vectors,
           (int)on->info.compute_units);
  return TW_OK;
}

// 0 if it is none of ggml's.
static int number_of(tw_dtype format) {
  for (size_t number = 0; format && number < COUNT(FORMATS); number++) {
    if (FORMATS[number] == format) return (int)number;
  }
  return 0;
}

static bool adapt_to_ggml(problem_spec *spec) {
  spec->dtype = TW_F32;
  spec->out_dtype = TW_DTYPE_DEFAULT;
  spec->precision = TW_PRECISION_I8;
  return number_of(spec->rhs_format) && spec->batch <= 1 && strcmp(spec->layout, "nt") == 0;
}

// The time includes describing the product, since each call has other copies of the operands.
static tw_status call_ggml(const contestant *self, size_t copy, tw_error *error) {
  const tw_problem *problem = self->operands->problem;
  _Alignas(64) char arena[ARENA_BYTES];
  void *context = ggml.init((arena_options){sizeof arena, arena, true});
  void *tensors[3], *buffers[3];  // by tw_role
  const int64_t k = (int64_t)problem->k;
  tensors[TW_ROLE_A] = ggml.new_tensor(context, GGML_F32, k, (int64_t)problem->m);
  tensors[TW_ROLE_B] =
      ggml.new_tensor(context, number_of(problem->b.dtype), k, (int64_t)problem->n);
  tensors[TW_ROLE_C] = ggml.mul_mat(context, tensors[TW_ROLE_B], tensors[TW_ROLE_A]);
  int status = 0;
  for (tw_role role = TW_ROLE_A; role <= TW_ROLE_C; role++) {
    void *address = operands_address(self->operands, role, copy);
    buffers[role] = ggml.wrap(address, ggml.tensor_bytes(tensors[role]));
    status |= ggml.place(buffers[role], tensors[role], address);
  }
  void *graph = ggml.new_graph(context, GRAPH_NODES, false);
  ggml.build_graph(graph, tensors[TW_ROLE_C]);
  if (!status) status = ggml.compute(ggml.backend, graph);
  for (size_t nth = 0; nth < COUNT(buffers); nth++) ggml.unwrap(buffers[nth]);
  ggml.free(context);
  return status ? FAIL(error, TW_UNSUPPORTED, "ggml gave the status %d", status) : TW_OK;
}

const peer GGML_PEER = {"ggml", &HOST_MEMORY, open_ggml, adapt_to_ggml, NULL, call_ggml, true};
