#include "spy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The linker chooses these names.
// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses)

spy_state spy;

// The value from before the step; it stops at 0.
static long count_down(atomic_long *counter) {
  long value = *counter;
  while (value > 0 && !atomic_compare_exchange_weak(counter, &value, value - 1)) continue;
  return value;
}

static bool fails(spy_counter *counter) {
  counter->calls++;
  return count_down(&counter->fail_in) == 1;
}

static void *born(spy_counter *counter, void *object) {
  counter->live += object != NULL;
  return object;
}

#define WRAP(type, name, parameters) \
  type __real_##name parameters;     \
  type __wrap_##name parameters

WRAP(void *, malloc, (size_t size)) {
  spy.allocated_bytes += (long)size;
  return fails(&spy.memory) ? NULL : born(&spy.memory, __real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size)) {
  spy.allocated_bytes += (long)(count * size);
  return fails(&spy.memory) ? NULL : born(&spy.memory, __real_calloc(count, size));
}

WRAP(void *, realloc, (void *old, size_t size)) {
  spy.allocated_bytes += (long)size;
  if (fails(&spy.memory)) return NULL;
  return old ? __real_realloc(old, size) : born(&spy.memory, __real_realloc(old, size));
}

WRAP(void, free, (void *block)) {
  spy.memory.live -= block != NULL;
  __real_free(block);
}

#define MAY_FAIL() \
  if (fails(&spy.opencl)) return CL_OUT_OF_HOST_MEMORY

#define PLAIN(name, parameters, arguments) \
  WRAP(cl_int, name, parameters) {         \
    MAY_FAIL();                            \
    return __real_##name arguments;        \
  }

#define QUERY(name, type)                                                        \
  PLAIN(name, (type object, cl_uint what, size_t size, void *to, size_t *sized), \
        (object, what, size, to, sized))

QUERY(clGetPlatformInfo, cl_platform_id)
QUERY(clGetContextInfo, cl_context)
QUERY(clGetCommandQueueInfo, cl_command_queue)
QUERY(clGetMemObjectInfo, cl_mem)
QUERY(clGetProgramInfo, cl_program)

PLAIN(clFlush, (cl_command_queue queue), (queue))
PLAIN(clFinish, (cl_command_queue queue), (queue))
PLAIN(clWaitForEvents, (cl_uint count, const cl_event *events), (count, events))
PLAIN(clEnqueueWriteBuffer,
      (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
       const void *from, cl_uint count, const cl_event *waits, cl_event *event),
      (queue, buffer, blocking, offset, size, from, count, waits, event))

WRAP(cl_int, clSetKernelArg, (cl_kernel kernel, cl_uint index, size_t size, const void *value)) {
  MAY_FAIL();
  const cl_int code = spy.on_argument ? spy.on_argument(size, value) : CL_SUCCESS;
  return code ? code : __real_clSetKernelArg(kernel, index, size, value);
}

#define COUNTED(name, type, change)   \
  WRAP(cl_int, name, (type object)) { \
    spy.opencl.live += (change);      \
    return __real_##name(object);     \
  }

COUNTED(clRetainContext, cl_context, 1)
COUNTED(clRetainCommandQueue, cl_command_queue, 1)
COUNTED(clRetainEvent, cl_event, 1)
COUNTED(clReleaseContext, cl_context, -1)
COUNTED(clReleaseCommandQueue, cl_command_queue, -1)
COUNTED(clReleaseEvent, cl_event, -1)
COUNTED(clReleaseMemObject, cl_mem, -1)
COUNTED(clReleaseProgram, cl_program, -1)
COUNTED(clReleaseKernel, cl_kernel, -1)

static bool creation_fails(cl_int *code) {
  if (!fails(&spy.opencl)) return false;
  if (code) *code = CL_OUT_OF_HOST_MEMORY;
  return true;
}

#define CREATE(call) (creation_fails(code) ? NULL : born(&spy.opencl, __real_##call))

WRAP(cl_context, clCreateContext,
     (const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
      void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *user,
      cl_int *code)) {
  if (!spy.only_program) {
    return CREATE(clCreateContext(properties, count, devices, notify, user, code));
  }
  if (creation_fails(code)) return NULL;
  cl_context context = NULL;
  __real_clGetProgramInfo(spy.only_program, CL_PROGRAM_CONTEXT, sizeof(cl_context), &context, NULL);
  *code = __real_clRetainContext(context);
  return born(&spy.opencl, context);
}

WRAP(cl_command_queue, clCreateCommandQueue,
     (cl_context context, cl_device_id device, cl_command_queue_properties how, cl_int *code)) {
  return CREATE(clCreateCommandQueue(context, device, how, code));
}

WRAP(cl_mem, clCreateBuffer,
     (cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code)) {
  spy.buffer_bytes += (long)size;
  return CREATE(clCreateBuffer(context, flags, size, host, code));
}

WRAP(cl_kernel, clCreateKernel, (cl_program program, const char *name, cl_int *code)) {
  // A stand-in has no epilogue, and so its kernels have their plain names.
  if (program == spy.only_program && strchr(name, '_')) name = strchr(name, '_') + 1;
  return CREATE(clCreateKernel(program, name, code));
}

static cl_program stand_in(cl_int *code) {
  if (creation_fails(code)) return NULL;
  *code = clRetainProgram(spy.only_program);
  return born(&spy.opencl, spy.only_program);
}

WRAP(cl_program, clCreateProgramWithSource,
     (cl_context context, cl_uint count, const char **texts, const size_t *sizes, cl_int *code)) {
  static const char SITE[] = "MULTIPLY_ADD(a, b, c) ";
  if (spy.only_program) return stand_in(code);
  if (spy.preamble) {
    const char *parts[] = {spy.preamble, texts[0]};
    return CREATE(clCreateProgramWithSource(context, 2, parts, NULL, code));
  }
  if (!count_down(&spy.miscompiles)) {
    return CREATE(clCreateProgramWithSource(context, count, texts, sizes, code));
  }
  const char *meaning = strstr(texts[0], SITE) + strlen(SITE);
  const char *faulty[] = {texts[0], "((c) - (a) * (b))  // ", meaning};
  const size_t lengths[] = {(size_t)(meaning - texts[0]), strlen(faulty[1]), strlen(meaning)};
  return CREATE(clCreateProgramWithSource(context, 3, faulty, lengths, code));
}

WRAP(cl_program, clCreateProgramWithBinary,
     (cl_context context, cl_uint count, const cl_device_id *devices, const size_t *sizes,
      const unsigned char **binaries, cl_int *codes, cl_int *code)) {
  if (spy.only_program) return stand_in(code);
  return CREATE(clCreateProgramWithBinary(context, count, devices, sizes, binaries, codes, code));
}

WRAP(cl_int, clBuildProgram,
     (cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
      void(CL_CALLBACK *notify)(cl_program, void *), void *user)) {
  MAY_FAIL();
  spy.builds++;
  if (spy.on_build) spy.on_build();
  if (count_down(&spy.failed_builds)) {
    (void)snprintf(spy.build_options, sizeof spy.build_options, "%s", options);
    return CL_BUILD_PROGRAM_FAILURE;
  }
  if (program == spy.only_program) return CL_SUCCESS;
  return __real_clBuildProgram(program, count, devices, options, notify, user);
}

WRAP(cl_int, clGetDeviceInfo,
     (cl_device_id device, cl_uint what, size_t size, void *to, size_t *sized)) {
  MAY_FAIL();
  for (const spy_answer *answer = spy.answers; answer && answer->name; answer++) {
    if (answer->name != what) continue;
    if (to && size < answer->size) return CL_INVALID_VALUE;
    if (to) memcpy(to, answer->value, answer->size);
    if (sized) *sized = answer->size;
    return CL_SUCCESS;
  }
  if (what != CL_DRIVER_VERSION || !spy.driver_version) {
    return __real_clGetDeviceInfo(device, what, size, to, sized);
  }
  const int length = snprintf(to, size, "%s", spy.driver_version);
  if (sized) *sized = (size_t)length + 1;
  return CL_SUCCESS;
}

WRAP(cl_int, clGetEventInfo, (cl_event event, cl_uint what, size_t size, void *to, size_t *sized)) {
  MAY_FAIL();
  const cl_int code = __real_clGetEventInfo(event, what, size, to, sized);
  if (what == CL_EVENT_COMMAND_EXECUTION_STATUS && spy.events_stay_running)
    *(cl_int *)to = CL_RUNNING;
  return code;
}

static cl_int enqueued(cl_int code, const cl_event *event) {
  spy.opencl.live += code == CL_SUCCESS && event;
  return code;
}

WRAP(cl_int, clEnqueueMarkerWithWaitList,
     (cl_command_queue queue, cl_uint count, const cl_event *waits, cl_event *event)) {
  MAY_FAIL();
  return enqueued(__real_clEnqueueMarkerWithWaitList(queue, count, waits, event), event);
}

static bool is_idle(cl_kernel kernel) {
  char name[64];
  return spy.idle_kernel &&
         clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL) == CL_SUCCESS &&
         strcmp(name, spy.idle_kernel) == 0;
}

WRAP(cl_int, clEnqueueNDRangeKernel,
     (cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
      const size_t *global, const size_t *local, cl_uint count, const cl_event *waits,
      cl_event *event)) {
  MAY_FAIL();
  if (count_down(&spy.failed_launches)) return CL_OUT_OF_RESOURCES;
  if (is_idle(kernel)) return __wrap_clEnqueueMarkerWithWaitList(queue, count, waits, event);
  spy.launches++;
  spy.launch_events += event != NULL;
  return enqueued(__real_clEnqueueNDRangeKernel(queue, kernel, rank, offset, global, local, count,
                                                waits, event),
                  event);
}

WRAP(cl_int, clEnqueueReadBuffer,
     (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size, void *to,
      cl_uint count, const cl_event *waits, cl_event *event)) {
  MAY_FAIL();
  const cl_int code =
      __real_clEnqueueReadBuffer(queue, buffer, blocking, offset, size, to, count, waits, event);
  if (count_down(&spy.spoilt_reads)) memset(to, 0, size);
  if (spy.on_read) spy.on_read(to, size);
  return code;
}

// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)
