// The libraries that the benchmark compares with. They are loaded at run time, and stay loaded.
#ifndef TW_CLI_PEER_H
#define TW_CLI_PEER_H

#include "bench/contest.h"
#include "platform/libraries.h"

enum { PEER_COUNT = 4, PEER_VERSION_CAPACITY = 160 };

typedef struct peer {
  const char *name;
  const memory *memory;
  // Fails if the library is missing or has no business on this device.
  tw_status (*open)(const session *on, char version[PEER_VERSION_CAPACITY], tw_error *error);
  // Turns a plain spec into the nearest that the peer can run. False if none is near.
  bool (*adapt)(problem_spec *spec);
  // Untimed work for one problem, before its calls. May be NULL.
  tw_status (*prepare)(const tw_problem *problem, tw_error *error);
  tw_status (*call)(const contestant *self, size_t copy, tw_error *error);
  // It multiplies B in its own format and nothing else, so it runs only if --peers names it.
  bool is_for_weights;
} peer;

extern const peer CUBLAS_PEER, GGML_PEER, OPENBLAS_PEER, CLBLAST_PEER;
extern const memory HOST_MEMORY;

typedef struct peer_list {
  const peer *peers[PEER_COUNT];
  char versions[PEER_COUNT][PEER_VERSION_CAPACITY];
  size_t count;
  const peer *missing[PEER_COUNT];  // those that suit the device, but did not load
  size_t missing_count;
} peer_list;

// `names` is the value of --peers; NULL chooses all but those for weights.
tw_status peers_choose(const char *names, peer_list *chosen, tw_error *error);

// A peer that does not open is a failure if it is `required`, and else leaves the list.
tw_status peers_open(const session *on, bool required, peer_list *list, tw_error *error);

// One short line for each.
void peers_note_missing(const peer_list *list);

typedef struct symbol {
  const char *name;
  void *function_pointer;  // the address of the pointer to set
} symbol;

// Binds the symbols in the first of the files that loads. Both lists end in a NULL.
tw_status load_library(const char *const *files, const symbol *symbols, tw_error *error);

// The numbers of the CBLAS interface, which CLBlast shares.
enum { BLAS_ROW_MAJOR = 101, BLAS_AS_STORED = 111, BLAS_TRANSPOSED = 112 };

static inline int blas_transpose(const tw_matrix *matrix) {
  return matrix->layout == TW_COL_MAJOR ? BLAS_TRANSPOSED : BLAS_AS_STORED;
}

// Scalars by address, for a product of that type. The imaginary parts follow.
static inline const void *blas_one(tw_dtype dtype) {
  static const float FLOAT[2] = {1};
  static const double DOUBLE[2] = {1};
  static const int32_t INTEGER = 1;
  return needs_f64(dtype) ? (const void *)DOUBLE : dtype == TW_I8 ? (const void *)&INTEGER : FLOAT;
}

static inline const void *blas_zero(void) {
  static const double ZERO[2] = {0};  // in every type
  return ZERO;
}

#endif
