#include "clblast/report.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform/compiler.h"
#include "platform/system.h"

static const char *const NAMES[ROUTINE_COUNT] = {
    [GEMM] = "Gemm",
    [GEMM_BATCHED] = "GemmBatched",
    [GEMM_STRIDED_BATCHED] = "GemmStridedBatched",
    [GEMV] = "Gemv",
    [GEMM_TEMP_BUFFER_SIZE] = "GemmTempBufferSize",
};

static atomic_ullong served[ROUTINE_COUNT];
static atomic_ullong failed;

static bool is_on(void) {
  const char *value = getenv("TILEWRIGHT_CLBLAST_LOG");
  return value && !strcmp(value, "1");
}

static void print_line(void *user, tw_log_level level, const char *message) {
  (void)user;
  (void)level;
  fprintf(stderr, "tilewright: %s\n", message);
}

tw_log_function tw_clblast_log_function(void) { return is_on() ? print_line : NULL; }

void tw_clblast_record(tw_clblast_routine routine, int code, const tw_error *error) {
  atomic_fetch_add_explicit(code == CL_SUCCESS ? &served[routine] : &failed, 1,
                            memory_order_relaxed);
  if (code == CL_SUCCESS || !is_on()) return;
  fprintf(stderr, "tilewright: %s returns %d: %s\n", NAMES[routine], code, error->message);
}

// Both of these name the program, since those that it starts inherit the preload.
static void announce(void) {
  if (!is_on()) return;
  fprintf(stderr, "tilewright: the CLBlast layer %s is loaded in %s\n", TW_VERSION,
          tw_program_name().text);
}

static void sum_up(void) {
  if (!is_on()) return;
  unsigned long long total = 0;
  char parts[ROUTINE_COUNT * 48] = "";
  for (tw_clblast_routine routine = 0; routine < ROUTINE_COUNT; routine++) {
    const unsigned long long calls = served[routine];
    if (!calls) continue;
    const size_t used = strlen(parts);
    snprintf(parts + used, sizeof parts - used, "%s%s %llu", total ? ", " : " (", NAMES[routine],
             calls);
    total += calls;
  }
  fprintf(stderr, "tilewright: the CLBlast layer served %llu call%s in %s%s%s; %llu failed\n",
          total, total == 1 ? "" : "s", tw_program_name().text, parts, total ? ")" : "",
          atomic_load(&failed));
}

TW_AT_LOAD_AND_EXIT(announce, sum_up)
