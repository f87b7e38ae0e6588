// Launches a dumped kernel with no Tilewright at all. The argument is the file that
//   tilewright dump --json --shape 300x200x100 -o matmul.json
// writes, for any config that needs no retargeting.
#include <jansson.h>
#include <string.h>

#include "sample.h"

static const char *text_at(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}

static size_t number_at(const json_t *array, size_t nth) {
  return (size_t)json_integer_value(json_array_get(array, nth));
}

static cl_program build_program(opencl cl, const json_t *dump) {
  cl_int code;
  const char *source = text_at(dump, "source");
  cl_program program = clCreateProgramWithSource(cl.context, 1, &source, NULL, &code);
  check(code, "clCreateProgramWithSource");
  check(clBuildProgram(program, 1, &cl.device, text_at(dump, "build_options"), NULL, NULL),
        "clBuildProgram");
  return program;
}

// An argument is one of the problem's buffers, or else plain bytes.
static void set_argument(cl_kernel kernel, cl_uint index, const json_t *argument,
                         const sample *data, cl_mem workspace) {
  const char *name = text_at(argument, "buffer");
  if (name) {
    cl_mem buffer = strcmp(name, "a") == 0   ? data->a_buffer
                    : strcmp(name, "b") == 0 ? data->b_buffer
                    : strcmp(name, "c") == 0 ? data->c_buffer
                                             : workspace;
    check(clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer), "clSetKernelArg");
    return;
  }
  unsigned char value[1024];
  const json_t *bytes = json_object_get(argument, "bytes");
  const size_t size = json_array_size(bytes);
  if (size > sizeof value) die("an argument is too long");
  for (size_t at = 0; at < size; at++) value[at] = (unsigned char)number_at(bytes, at);
  check(clSetKernelArg(kernel, index, size, value), "clSetKernelArg");
}

static void enqueue(opencl cl, cl_program program, const json_t *launch, const sample *data,
                    cl_mem workspace) {
  cl_int code;
  cl_kernel kernel = clCreateKernel(program, text_at(launch, "kernel"), &code);
  check(code, "clCreateKernel");
  const json_t *arguments = json_object_get(launch, "arguments");
  for (cl_uint index = 0; index < json_array_size(arguments); index++) {
    set_argument(kernel, index, json_array_get(arguments, index), data, workspace);
  }
  const json_t *global = json_object_get(launch, "global_size");
  const json_t *local = json_object_get(launch, "local_size");
  const size_t global_size[2] = {number_at(global, 0), number_at(global, 1)};
  const size_t local_size[2] = {number_at(local, 0), number_at(local, 1)};
  check(clEnqueueNDRangeKernel(cl.queue, kernel, 2, NULL, global_size, local_size, 0, NULL, NULL),
        "clEnqueueNDRangeKernel");
  clReleaseKernel(kernel);
}

int main(int argc, char **argv) {
  if (argc != 2) die("usage: standalone matmul.json");
  json_error_t error;
  json_t *dump = json_load_file(argv[1], 0, &error);
  if (!dump) die(error.text);
  static sample data;
  const opencl cl = open_device();
  upload_sample(cl, &data);
  cl_program program = build_program(cl, dump);

  // OpenCL has no empty buffers.
  const size_t bytes = (size_t)json_integer_value(json_object_get(dump, "workspace_bytes")) + 1;
  cl_int code;
  cl_mem workspace = clCreateBuffer(cl.context, CL_MEM_READ_WRITE, bytes, NULL, &code);
  check(code, "clCreateBuffer");
  const json_t *launches = json_object_get(dump, "launches");
  for (size_t nth = 0; nth < json_array_size(launches); nth++) {
    enqueue(cl, program, json_array_get(launches, nth), &data, workspace);
  }

  const int status = finish_sample(cl, &data);
  clReleaseMemObject(workspace);
  clReleaseProgram(program);
  json_decref(dump);
  close_device(cl);
  return status;
}
