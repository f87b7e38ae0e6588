#include "driver.h"

#include <dlfcn.h>

#include "client.h"

int kernel_launches, buffer_copies;

cl_command_queue new_test_queue(cl_command_queue_properties properties) {
  static opencl cl;
  if (!cl.context) cl = open_test_device();
  cl_int code;
  cl_command_queue queue = clCreateCommandQueue(cl.context, cl.device, properties, &code);
  check(code, "clCreateCommandQueue");
  return queue;
}

#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  kernel_launches++;
  return NEXT(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, global, local, wait_count,
                                      wait_list, event);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t bytes, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event) {
  buffer_copies++;
  return NEXT(clEnqueueCopyBuffer)(queue, from, to, from_offset, to_offset, bytes, wait_count,
                                   wait_list, event);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
