// Launches a dumped kernel with no Tilewright at all. The argument is the file that `tilewright
// dump` writes with the options in meson.build. Everything here follows the comment at the top of
// it.
#include "sample.h"

enum { BLOCK_M = 64, BLOCK_N = 64, GROUP_SIZE = 4 * 32, BUFFER_COUNT = 10 };

typedef struct strides {
  cl_ulong offset, pitch, outer_stride, inner_stride;
} strides;

typedef struct problem {
  cl_uint m, n, k;
  cl_uint outer_batches, inner_batches;
  cl_uint block_m, block_n;
  cl_uint whole_blocks, parts, part_k, reduce_ways, jobs, skips_epilogue, unused;
  strides lhs, rhs, c, out, bias;
  strides lhs_scales, lhs_zero_points, rhs_scales, rhs_zero_points;
} problem;

static cl_kernel build_kernel(opencl cl, const char *path) {
  static char text[1 << 20];
  FILE *file = fopen(path, "r");
  if (!file) die("cannot open the kernel's file");
  const size_t length = fread(text, 1, sizeof text, file);
  fclose(file);

  cl_int code;
  const char *source = text;
  cl_program program = clCreateProgramWithSource(cl.context, 1, &source, &length, &code);
  check(code, "clCreateProgramWithSource");
  check(clBuildProgram(program, 1, &cl.device, "-cl-std=CL1.2", NULL, NULL), "clBuildProgram");
  cl_kernel kernel = clCreateKernel(program, "matmul", &code);
  check(code, "clCreateKernel");
  clReleaseProgram(program);
  return kernel;
}

int main(int argc, char **argv) {
  if (argc != 2) die("usage: standalone matmul.cl");
  static sample data;
  const opencl cl = open_device();
  upload_sample(cl, &data);
  cl_kernel kernel = build_kernel(cl, argv[1]);

  const cl_uint blocks = (M + BLOCK_M - 1) / BLOCK_M * ((N + BLOCK_N - 1) / BLOCK_N);
  const problem sizes = {
      .m = M,
      .n = N,
      .k = K,
      .outer_batches = 1,
      .inner_batches = 1,
      .block_m = BLOCK_M,
      .block_n = BLOCK_N,
      .whole_blocks = blocks,
      .parts = 1,
      .reduce_ways = 1,
      .jobs = blocks,
      .lhs.pitch = K,
      .rhs.pitch = N,
      .c.pitch = N,
      .out.pitch = N,
  };
  const float alpha = 1;
  const float beta = 0;
  // A, B, C and the output. The other buffers are not in use.
  cl_mem buffers[BUFFER_COUNT] = {data.a_buffer, data.b_buffer, data.c_buffer, data.c_buffer};
  check(clSetKernelArg(kernel, 0, sizeof sizes, &sizes), "clSetKernelArg");
  check(clSetKernelArg(kernel, 1, sizeof alpha, &alpha), "clSetKernelArg");
  check(clSetKernelArg(kernel, 2, sizeof beta, &beta), "clSetKernelArg");
  for (cl_uint nth = 0; nth < BUFFER_COUNT; nth++) {
    check(clSetKernelArg(kernel, 3 + nth, sizeof(cl_mem), &buffers[nth]), "clSetKernelArg");
  }
  const size_t global_size[2] = {blocks * GROUP_SIZE, 1};
  const size_t local_size[2] = {GROUP_SIZE, 1};
  check(clEnqueueNDRangeKernel(cl.queue, kernel, 2, NULL, global_size, local_size, 0, NULL, NULL),
        "clEnqueueNDRangeKernel");

  const int status = finish_sample(cl, &data);
  clReleaseKernel(kernel);
  close_device(cl);
  return status;
}
