// The plain OpenCL that every example needs. Each helper ends the program if it fails.
#ifndef OPENCL_SETUP_H
#define OPENCL_SETUP_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct opencl {
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
} opencl;

static inline _Noreturn void die(const char *message) {
  fprintf(stderr, "%s\n", message);
  exit(1);
}

static inline void check(cl_int code, const char *call) {
  if (code == CL_SUCCESS) return;
  fprintf(stderr, "%s failed with OpenCL error %d\n", call, code);
  exit(1);
}

static inline cl_device_id first_device(cl_device_type type) {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  check(clGetPlatformIDs(16, platforms, &count), "clGetPlatformIDs");
  for (cl_uint nth = 0; nth < count && nth < 16; nth++) {
    cl_device_id device;
    if (clGetDeviceIDs(platforms[nth], type, 1, &device, NULL) == CL_SUCCESS) return device;
  }
  return NULL;
}

// Opens a GPU if there is one, else any device.
static inline opencl open_device(void) {
  opencl cl = {.device = first_device(CL_DEVICE_TYPE_GPU)};
  if (!cl.device) cl.device = first_device(CL_DEVICE_TYPE_ALL);
  if (!cl.device) die("there is no OpenCL device");
  cl_int code;
  cl.context = clCreateContext(NULL, 1, &cl.device, NULL, NULL, &code);
  check(code, "clCreateContext");
  cl.queue = clCreateCommandQueue(cl.context, cl.device, 0, &code);
  check(code, "clCreateCommandQueue");
  return cl;
}

static inline void close_device(opencl cl) {
  clReleaseCommandQueue(cl.queue);
  clReleaseContext(cl.context);
}

// Holds a copy of `values`, unless that is NULL.
static inline cl_mem new_buffer(opencl cl, const void *values, size_t bytes) {
  cl_int code;
  const cl_mem_flags flags = CL_MEM_READ_WRITE | (values ? CL_MEM_COPY_HOST_PTR : 0);
  cl_mem buffer = clCreateBuffer(cl.context, flags, bytes, (void *)values, &code);
  check(code, "clCreateBuffer");
  return buffer;
}

static inline void upload(opencl cl, cl_mem buffer, const void *values, size_t bytes) {
  check(clEnqueueWriteBuffer(cl.queue, buffer, CL_TRUE, 0, bytes, values, 0, NULL, NULL),
        "clEnqueueWriteBuffer");
}

static inline void download(opencl cl, cl_mem buffer, void *values, size_t bytes) {
  check(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, bytes, values, 0, NULL, NULL),
        "clEnqueueReadBuffer");
}

#endif
