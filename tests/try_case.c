// Runs matmul cases against the tests' reference, to debug a kernel. See USAGE.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "harness.h"
#include "problem/dtype.h"
#include "slots/config.h"

static const char USAGE[] =
    "usage: try-case WORD...      one case\n"
    "       try-case - [WORD...]  a case for each line of the input, after the common words\n"
    "  shape=MxNxK             default: several, ragged, whole and with k = 0\n"
    "  layout=nt|ntt|all       A, B and perhaps C; t is column-major; all is the four of A and B\n"
    "  pitch=aligned|odd|gapless   default: aligned, then odd\n"
    "  data=integers|random    default: both\n"
    "  dtype= a= b= c= d= bias_dtype=   types; d sets the output apart\n"
    "  alpha= beta= batch=B[xH] broadcast=a|b offset=N seed=N tight=1\n"
    "  bias=row|col activation=relu|gelu|gelu-tanh|silu function=1\n"
    "  precision=tf32|tf32x3|f16|bf16|i8\n"
    "  a_scales=TYPE a_zero_points=TYPE a_block=ROWSxCOLS   and the same for b\n"
    "  show=1                  print the completed config, as a wrong case does\n"
    "Any other word is config text. The exit status is 1 unless every case is ok.\n"
    "example: try-case dtype=f16 layout=all beta=2 pipeline=double,planes=4\n";

enum { ANY = -1, ALL_LAYOUTS = 4 };

typedef struct request {
  matmul_case spec;
  bool has_shape, all_layouts, show;
  int pitch, data;
  char config[2 * TW_CONFIG_TEXT_CAPACITY];
} request;

static const char *const PITCHES[] = {"gapless", "aligned", "odd", NULL};
static const char *const DATA[] = {"integers", "random", NULL};
static const char *const AXES[] = {"none", "row", "col", NULL};
static const char *const ACTIVATIONS[] = {"none", "relu", "gelu", "gelu-tanh", "silu", NULL};
static const char *const PRECISIONS[] = {"full", "tf32", "tf32x3", "f16", "bf16", "i8", NULL};
static const char *const OPERANDS[] = {"a", "b", NULL};

static const char FUNCTION[] =
    "float epilogue(float value, uint row, uint col) { return value + row % 7 * 8.0f - col % 5; }";

static double function(double value, size_t row, size_t col) {
  return value + (double)(row % 7) * 8 - (double)(col % 5);
}

_Noreturn static void refuse(const char *word) {
  fprintf(stderr, "cannot understand \"%s\"\n%s", word, USAGE);
  exit(2);
}

static int choice(const char *value, const char *const *names) {
  for (int nth = 0; names[nth]; nth++) {
    if (strcmp(value, names[nth]) == 0) return nth;
  }
  refuse(value);
}

static tw_dtype dtype(const char *value) {
  if (!tw_dtype_from_name(value)) refuse(value);
  return tw_dtype_from_name(value);
}

static double real(const char *value) {
  char *end = NULL;
  const double number = strtod(value, &end);
  if (end == value || *end) refuse(value);
  return number;
}

// Reads "3x4x5", and returns how many numbers there were.
static uint32_t extents(const char *value, size_t *numbers, uint32_t least, uint32_t most) {
  uint32_t count = 0;
  for (const char *at = value; count < most;) {
    char *end = NULL;
    numbers[count++] = strtoul(at, &end, 10);
    if (end != at && !*end && count >= least) return count;
    if (end == at || *end != 'x') break;
    at = end + 1;
  }
  refuse(value);
}

static void set_layout(request *wanted, const char *value) {
  tw_problem *problem = &wanted->spec.problem;
  wanted->all_layouts = strcmp(value, "all") == 0;
  if (wanted->all_layouts) return;
  const size_t length = strlen(value);
  if (length < 2 || length > 3 || strspn(value, "nt") != length) refuse(value);
  problem->a.layout = value[0] == 't';
  problem->b.layout = value[1] == 't';
  problem->c.layout = value[2] == 't';
}

static bool has_key(const char *word, const char *key) {
  return strncmp(word, key, strlen(key)) == 0 && word[strlen(key)] == '=';
}

static bool apply_scaling(tw_problem *problem, const char *word, const char *value) {
  if (strncmp(word, "a_", 2) != 0 && strncmp(word, "b_", 2) != 0) return false;
  tw_scaling *scaling = word[0] == 'a' ? &problem->a_scaling : &problem->b_scaling;
  if (has_key(word + 2, "scales"))
    scaling->scales.dtype = dtype(value);
  else if (has_key(word + 2, "zero_points"))
    scaling->zero_points.dtype = dtype(value);
  else if (has_key(word + 2, "block")) {
    size_t block[2] = {0};
    extents(value, block, 2, 2);
    scaling->block_rows = (uint32_t)block[0];
    scaling->block_cols = (uint32_t)block[1];
  } else
    refuse(word);
  return true;
}

static void apply(request *wanted, const char *word) {
  if (!strchr(word, '=')) refuse(word);
  const char *value = strchr(word, '=') + 1;
  matmul_case *spec = &wanted->spec;
  tw_problem *problem = &spec->problem;
  // clang-format off
  if (has_key(word, "layout")) set_layout(wanted, value);
  else if (has_key(word, "pitch")) wanted->pitch = choice(value, PITCHES);
  else if (has_key(word, "data")) wanted->data = choice(value, DATA);
  else if (has_key(word, "show")) wanted->show = real(value) != 0;
  else if (has_key(word, "tight")) spec->tight = real(value) != 0;
  else if (has_key(word, "seed")) spec->seed = (uint64_t)real(value);
  else if (has_key(word, "broadcast")) spec->broadcast |= 1U << choice(value, OPERANDS);
  else if (has_key(word, "function")) spec->epilogue = real(value) != 0 ? function : NULL;
  else if (has_key(word, "dtype")) problem->dtype = dtype(value);
  else if (has_key(word, "a")) problem->a.dtype = dtype(value);
  else if (has_key(word, "b")) problem->b.dtype = dtype(value);
  else if (has_key(word, "c")) problem->c.dtype = dtype(value);
  else if (has_key(word, "d")) problem->d.dtype = dtype(value);
  else if (has_key(word, "bias_dtype")) problem->bias.dtype = dtype(value);
  else if (has_key(word, "alpha")) problem->alpha = real(value);
  else if (has_key(word, "beta")) problem->beta = real(value);
  else if (has_key(word, "batch")) problem->batch_rank = extents(value, problem->batch, 1, 2);
  else if (has_key(word, "bias")) problem->bias_axis = choice(value, AXES);
  else if (has_key(word, "activation")) problem->activation = choice(value, ACTIVATIONS);
  else if (has_key(word, "precision")) problem->precision = choice(value, PRECISIONS);
  // clang-format on
  else if (has_key(word, "offset")) {
    problem->a.offset = problem->b.offset = problem->c.offset = (size_t)real(value);
  } else if (has_key(word, "shape")) {
    size_t shape[3] = {0};
    wanted->has_shape = extents(value, shape, 3, 3);
    problem->m = shape[0];
    problem->n = shape[1];
    problem->k = shape[2];
  } else if (!apply_scaling(problem, word, value)) {
    const size_t used = strlen(wanted->config);
    snprintf(wanted->config + used, sizeof wanted->config - used, "%s%s", used ? "," : "", word);
  }
}

static void print_config(const test_device *device, const host_case *host) {
  tw_plan *plan = NULL;
  if (tw_plan_create(device->context, &host->spec.problem, &plan, NULL) != TW_OK) return;
  printf("        %s\n", tw_plan_config(plan));
  tw_plan_destroy(plan);
}

static bool try_one(const test_device *device, const matmul_case *spec, bool show) {
  host_case host;
  host_case_create(spec, &host);
  tw_error error = {0};
  const tw_status status = run_host_case(device, &host, &error);
  const tw_problem *problem = &spec->problem;
  const char *verdict = status == TW_WRONG_RESULT ? "WRONG" : "FAILED";
  if (status <= TW_UNSUPPORTED) verdict = status == TW_OK ? "ok" : "refused";
  printf("%-7s shape=%zux%zux%zu layout=%c%c%c pitch=%s data=%s%s%s\n", verdict, problem->m,
         problem->n, problem->k, "nt"[problem->a.layout], "nt"[problem->b.layout],
         "nt"[problem->c.layout], PITCHES[spec->pitch], DATA[spec->data], status ? "  # " : "",
         error.message);
  if (show || status == TW_WRONG_RESULT) print_config(device, &host);
  host_case_release(&host);
  fflush(stdout);
  return status == TW_OK;
}

static size_t whole_blocks(size_t extent, tw_dtype type, bool contiguous) {
  return contiguous ? tw_round_up(extent, tw_dtype_info_of(type)->block_elements) : extent;
}

static void set_shape(tw_problem *problem, const size_t shape[3]) {
  const tw_dtype a = problem->a.dtype ? problem->a.dtype : problem->dtype;
  const tw_dtype b = problem->b.dtype ? problem->b.dtype : problem->dtype;
  problem->m = whole_blocks(shape[0], a, problem->a.layout == TW_COL_MAJOR);
  problem->n = whole_blocks(shape[1], b, problem->b.layout == TW_ROW_MAJOR);
  problem->k = whole_blocks(shape[2], a, problem->a.layout == TW_ROW_MAJOR);
  problem->k = whole_blocks(problem->k, b, problem->b.layout == TW_COL_MAJOR);
  problem->k = tw_round_up(problem->k, TW_MAX(problem->a_scaling.block_cols, 1));
  problem->k = tw_round_up(problem->k, TW_MAX(problem->b_scaling.block_rows, 1));
}

// Stops at the first case that is not ok. Random data runs on the first shape only.
static bool try_shapes(const test_device *device, const request *wanted, matmul_case spec) {
  static const size_t SHAPES[][3] = {{67, 45, 83},  {256, 256, 128}, {4, 1, 3},
                                     {1, 131, 517}, {261, 290, 301}, {33, 17, 0}};
  for (size_t nth = 0; nth < (wanted->has_shape ? 1 : TW_COUNT(SHAPES)); nth++) {
    if (!wanted->has_shape) set_shape(&spec.problem, SHAPES[nth]);
    for (spec.data = DATA_INTEGERS; spec.data <= DATA_RANDOM; spec.data++) {
      const bool skipped = wanted->data == ANY ? nth > 0 && spec.data == DATA_RANDOM
                                               : wanted->data != (int)spec.data;
      if (!skipped && !try_one(device, &spec, wanted->show)) return false;
    }
  }
  return true;
}

static bool try_request(const test_device *device, const request *wanted) {
  matmul_case spec = wanted->spec;
  spec.problem.config = wanted->config;
  spec.problem.epilogue_source = spec.epilogue ? FUNCTION : NULL;
  bool ok = true;
  for (int layout = 0; layout < (wanted->all_layouts ? ALL_LAYOUTS : 1); layout++) {
    if (wanted->all_layouts) {
      spec.problem.a.layout = layout / 2;
      spec.problem.b.layout = layout % 2;
    }
    for (spec.pitch = PITCH_GAPLESS; spec.pitch <= PITCH_ODD; spec.pitch++) {
      const bool chosen =
          wanted->pitch == ANY ? spec.pitch != PITCH_GAPLESS : wanted->pitch == (int)spec.pitch;
      if (chosen) ok &= try_shapes(device, wanted, spec);
    }
  }
  return ok;
}

static bool try_lines(const test_device *device, const request *common) {
  bool ok = true;
  for (char line[4096]; fgets(line, sizeof line, stdin);) {
    line[strcspn(line, "#\r\n")] = '\0';
    if (!line[strspn(line, " \t")]) continue;
    printf("# %s\n", line);
    request wanted = *common;
    for (char *word = strtok(line, " \t"); word; word = strtok(NULL, " \t")) apply(&wanted, word);
    ok &= try_request(device, &wanted);
  }
  return ok;
}

int main(int count, char **words) {
  if (count > 1 && strcmp(words[1], "--help") == 0) return fputs(USAGE, stdout) < 0;
  const bool from_input = count > 1 && strcmp(words[1], "-") == 0;
  request wanted = {.spec.problem.alpha = 1, .pitch = ANY, .data = ANY};
  for (int nth = 1 + from_input; nth < count; nth++) apply(&wanted, words[nth]);
  void *device = NULL;
  if (test_device_setup(&device) != 0) return 1;
  const bool ok = from_input ? try_lines(device, &wanted) : try_request(device, &wanted);
  test_device_teardown(&device);
  return !ok;
}
