// Trains a two-layer network to read digits, then tests it on new ones, with f32 and with 4-bit
// weights. Each layer is one call: product, dequantisation, bias and activation together.
#include <string.h>
#include <tilewright/tilewright.h>
#include <time.h>

#include "digits.h"
#include "opencl_setup.h"

enum { HIDDEN = 256, BATCH = 128, TRAINING_STEPS = 1000, TEST_BATCHES = 80, BLOCK = 32 };

// The weights are stored as one row for each output, which makes them a column-major B.
typedef struct layer {
  size_t inputs, outputs;
  tw_activation activation;
  tw_dtype dtype;
  cl_mem weights, scales, bias;
} layer;

typedef struct workbench {
  opencl cl;
  tw_context *context;
  cl_mem pixels, hidden, scores, gradient, ones;
  int labels[BATCH];
} workbench;

static void multiply(const workbench *run, tw_problem problem) {
  tw_error error;
  problem.struct_size = sizeof problem;
  if (tw_matmul(run->context, run->cl.queue, &problem, 0, NULL, NULL, &error)) die(error.message);
}

static void apply(const workbench *run, const layer *dense, cl_mem input, cl_mem output) {
  tw_problem problem = {
      .m = BATCH,
      .n = dense->outputs,
      .k = dense->inputs,
      .alpha = 1,
      .a.buffer = input,
      .b = {.buffer = dense->weights, .layout = TW_COL_MAJOR, .dtype = dense->dtype},
      .c.buffer = output,
      .bias.buffer = dense->bias,
      .bias_axis = TW_BIAS_PER_COL,
      .activation = dense->activation,
  };
  if (dense->scales) {
    problem.b_scaling =
        (tw_scaling){.scales.buffer = dense->scales, .block_rows = BLOCK, .block_cols = 1};
  }
  multiply(run, problem);
}

static void forward(const workbench *run, const layer layers[2], float scores[BATCH][CLASSES]) {
  apply(run, &layers[0], run->pixels, run->hidden);
  apply(run, &layers[1], run->hidden, run->scores);
  download(run->cl, run->scores, scores, sizeof(float[BATCH][CLASSES]));
}

// One step of gradient descent is one call too: W = W - rate * gradient' * input.
static void descend(const workbench *run, const layer *dense, cl_mem input, cl_mem gradient,
                    double rate) {
  tw_problem problem = {
      .m = dense->outputs,
      .n = dense->inputs,
      .k = BATCH,
      .alpha = -rate / BATCH,
      .beta = 1,
      .a = {.buffer = gradient, .layout = TW_COL_MAJOR},
      .b.buffer = input,
      .c.buffer = dense->weights,
  };
  multiply(run, problem);
  // The bias is the weight of an input that is always 1.
  problem.n = 1;
  problem.b.buffer = run->ones;
  problem.c.buffer = dense->bias;
  multiply(run, problem);
}

static void next_batch(workbench *run, uint64_t *seed) {
  static float pixels[BATCH][PIXELS];
  for (int row = 0; row < BATCH; row++) run->labels[row] = draw_digit(seed, pixels[row]);
  upload(run->cl, run->pixels, pixels, sizeof pixels);
}

static int best_class(const float scores[CLASSES]) {
  int best = 0;
  for (int digit = 1; digit < CLASSES; digit++) best = scores[digit] > scores[best] ? digit : best;
  return best;
}

// Replaces the scores by the gradient of their softmax's cross-entropy.
static void to_gradient(float scores[CLASSES], int label) {
  const float highest = scores[best_class(scores)];
  float total = 0;
  for (int digit = 0; digit < CLASSES; digit++) total += expf(scores[digit] - highest);
  for (int digit = 0; digit < CLASSES; digit++)
    scores[digit] = expf(scores[digit] - highest) / total;
  scores[label] -= 1;
}

static void learn(const workbench *run, const layer layers[2], double rate) {
  static float scores[BATCH][CLASSES], hidden[BATCH * HIDDEN], gradient[BATCH * HIDDEN];
  forward(run, layers, scores);
  for (int row = 0; row < BATCH; row++) to_gradient(scores[row], run->labels[row]);
  upload(run->cl, run->scores, scores, sizeof scores);

  // Back through the second layer, and through the relu where it let a value pass.
  download(run->cl, run->hidden, hidden, sizeof hidden);
  multiply(run, (tw_problem){.m = BATCH,
                             .n = HIDDEN,
                             .k = CLASSES,
                             .alpha = 1,
                             .a.buffer = run->scores,
                             .b.buffer = layers[1].weights,
                             .c.buffer = run->gradient});
  download(run->cl, run->gradient, gradient, sizeof gradient);
  for (int nth = 0; nth < BATCH * HIDDEN; nth++)
    gradient[nth] = hidden[nth] > 0 ? gradient[nth] : 0;
  upload(run->cl, run->gradient, gradient, sizeof gradient);

  descend(run, &layers[1], run->hidden, run->scores, rate);
  descend(run, &layers[0], run->pixels, run->gradient, rate);
}

static layer new_layer(opencl cl, size_t inputs, size_t outputs, tw_activation activation,
                       uint64_t *seed) {
  static float weights[HIDDEN * PIXELS], zeros[HIDDEN];
  for (size_t nth = 0; nth < inputs * outputs; nth++) {
    weights[nth] = uniform(seed) * sqrtf(3 / (float)inputs);
  }
  return (layer){
      .inputs = inputs,
      .outputs = outputs,
      .activation = activation,
      .dtype = TW_F32,
      .weights = new_buffer(cl, weights, inputs * outputs * sizeof(float)),
      .bias = new_buffer(cl, zeros, outputs * sizeof(float)),
  };
}

// Keeps each weight in 4 bits, as -7 to 7 times the scale of its block.
static void quantise(opencl cl, layer *dense) {
  static float weights[HIDDEN * PIXELS], scales[HIDDEN * PIXELS / BLOCK];
  static uint8_t codes[HIDDEN * PIXELS / 2];
  const size_t count = dense->inputs * dense->outputs;
  download(cl, dense->weights, weights, count * sizeof(float));
  memset(codes, 0, sizeof codes);
  for (size_t first = 0; first < count; first += BLOCK) {
    float scale = 1e-20F;
    for (size_t nth = first; nth < first + BLOCK; nth++)
      scale = fmaxf(scale, fabsf(weights[nth]) / 7);
    for (size_t nth = first; nth < first + BLOCK; nth++) {
      codes[nth / 2] |= (lrintf(weights[nth] / scale) & 15) << (nth % 2 * 4);
    }
    scales[first / BLOCK] = scale;
  }
  clReleaseMemObject(dense->weights);
  dense->dtype = TW_I4;
  dense->weights = new_buffer(cl, codes, count / 2);
  dense->scales = new_buffer(cl, scales, count / BLOCK * sizeof(float));
}

static double seconds(void) {
#ifdef _WIN32
  return (double)clock() / CLOCKS_PER_SEC;  // which there counts real time
#else
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
#endif
}

// Returns the accuracy. Every call sees the same digits, and training saw none of them.
static double evaluate(workbench *run, const layer layers[2], const char *name, uint64_t seed) {
  float scores[BATCH][CLASSES];
  forward(run, layers, scores);  // Compiles the kernels before the clock starts.
  int right = 0;
  double elapsed = 0;
  for (int batch = 0; batch < TEST_BATCHES; batch++) {
    next_batch(run, &seed);
    const double start = seconds();
    forward(run, layers, scores);
    elapsed += seconds() - start;
    for (int row = 0; row < BATCH; row++) right += best_class(scores[row]) == run->labels[row];
  }
  const double accuracy = (double)right / (TEST_BATCHES * BATCH);
  printf("%-5s weights: %.2f%% of %d new digits right, in %.1f ms\n", name, 100 * accuracy,
         TEST_BATCHES * BATCH, 1e3 * elapsed);
  return accuracy;
}

int main(void) {
  tw_error error;
  workbench run = {.cl = open_device()};
  if (tw_context_create(run.cl.context, run.cl.device, NULL, &run.context, &error))
    die(error.message);
  float ones[BATCH];
  for (int row = 0; row < BATCH; row++) ones[row] = 1;
  run.ones = new_buffer(run.cl, ones, sizeof ones);
  run.pixels = new_buffer(run.cl, NULL, sizeof(float[BATCH][PIXELS]));
  run.hidden = new_buffer(run.cl, NULL, sizeof(float[BATCH][HIDDEN]));
  run.scores = new_buffer(run.cl, NULL, sizeof(float[BATCH][CLASSES]));
  run.gradient = new_buffer(run.cl, NULL, sizeof(float[BATCH][HIDDEN]));

  uint64_t seed = 1;
  layer layers[2];
  layers[0] = new_layer(run.cl, PIXELS, HIDDEN, TW_RELU, &seed);
  layers[1] = new_layer(run.cl, HIDDEN, CLASSES, TW_ACTIVATION_NONE, &seed);
  printf("Training a %d-%d-%d network on %d digits\n", PIXELS, HIDDEN, CLASSES,
         TRAINING_STEPS * BATCH);
  for (int step = 0; step < TRAINING_STEPS; step++) {
    next_batch(&run, &seed);
    learn(&run, layers, 0.5 * (TRAINING_STEPS - step) / TRAINING_STEPS);
  }

  const double full = evaluate(&run, layers, "f32", seed);
  for (int nth = 0; nth < 2; nth++) quantise(run.cl, &layers[nth]);
  const double quantised = evaluate(&run, layers, "4-bit", seed);

  cl_mem buffers[] = {run.ones,          run.pixels,        run.hidden,       run.scores,
                      run.gradient,      layers[0].weights, layers[0].scales, layers[0].bias,
                      layers[1].weights, layers[1].scales,  layers[1].bias};
  for (size_t nth = 0; nth < sizeof buffers / sizeof(cl_mem); nth++)
    clReleaseMemObject(buffers[nth]);
  tw_context_destroy(run.context);
  close_device(run.cl);
  return full > 0.9 && quantised > full - 0.02 ? 0 : 1;
}
