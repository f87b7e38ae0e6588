// Row-major operands of small integers, whose product is exact in f32.
#ifndef SAMPLE_H
#define SAMPLE_H

#include "opencl_setup.h"

enum { M = 300, N = 200, K = 100 };

typedef struct sample {
  float a[M][K];
  float b[K][N];
  float c[M][N];
  cl_mem a_buffer, b_buffer, c_buffer;
} sample;

static inline void upload_sample(opencl cl, sample *data) {
  for (int step = 0; step < K; step++) {
    for (int row = 0; row < M; row++) data->a[row][step] = (float)((row * 3 + step) % 7 - 3);
    for (int col = 0; col < N; col++) data->b[step][col] = (float)((col * 5 + step) % 11 - 5);
  }
  data->a_buffer = new_buffer(cl, data->a, sizeof data->a);
  data->b_buffer = new_buffer(cl, data->b, sizeof data->b);
  data->c_buffer = new_buffer(cl, data->c, sizeof data->c);
}

// Compares C with the host's product, releases the buffers, and returns an exit status.
static inline int finish_sample(opencl cl, sample *data) {
  download(cl, data->c_buffer, data->c, sizeof data->c);
  int wrong = 0;
  for (int row = 0; row < M; row++) {
    for (int col = 0; col < N; col++) {
      float sum = 0;
      for (int step = 0; step < K; step++) sum += data->a[row][step] * data->b[step][col];
      wrong += data->c[row][col] != sum;
    }
  }
  printf("%d of %d elements are exact\n", M * N - wrong, M * N);
  clReleaseMemObject(data->a_buffer);
  clReleaseMemObject(data->b_buffer);
  clReleaseMemObject(data->c_buffer);
  return wrong ? 1 : 0;
}

#endif
