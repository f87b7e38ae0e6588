// The smallest call: C = A * B.
#include <tilewright/tilewright.h>

#include "opencl_setup.h"

int main(void) {
  const float a[2][3] = {{1, 2, 3}, {4, 5, 6}};
  const float b[3][2] = {{7, 8}, {9, 10}, {11, 12}};
  float c[2][2];
  const opencl cl = open_device();

  tw_error error;
  tw_context *context;
  if (tw_context_create(cl.context, cl.device, NULL, &context, &error)) die(error.message);
  tw_problem problem = tw_problem_of(2, 2, 3);
  problem.a.buffer = new_buffer(cl, a, sizeof a);
  problem.b.buffer = new_buffer(cl, b, sizeof b);
  problem.c.buffer = new_buffer(cl, NULL, sizeof c);
  if (tw_matmul(context, cl.queue, &problem, 0, NULL, NULL, &error)) die(error.message);
  download(cl, problem.c.buffer, c, sizeof c);
  printf("%g %g\n%g %g\n", c[0][0], c[0][1], c[1][0], c[1][1]);

  clReleaseMemObject(problem.a.buffer);
  clReleaseMemObject(problem.b.buffer);
  clReleaseMemObject(problem.c.buffer);
  tw_context_destroy(context);
  close_device(cl);
  return c[0][0] == 58 && c[0][1] == 64 && c[1][0] == 139 && c[1][1] == 154 ? 0 : 1;
}
