// Stands between the library and the driver and allocator, by the linker's --wrap, to count calls
// and make them fail. It sees the tests' own calls too.
#ifndef TW_TESTS_SPY_H
#define TW_TESTS_SPY_H

#include <stdatomic.h>

#include <tilewright/tilewright.h>

// The call that brings `fail_in` from 1 to 0 fails.
typedef struct spy_counter {
  atomic_long calls;
  atomic_long fail_in;
  atomic_long live;  // blocks of memory, or references to OpenCL objects
} spy_counter;

// What clGetDeviceInfo says in place of the truth. A list ends in {0}.
typedef struct spy_answer {
  cl_device_info name;
  size_t size;
  const void *value;
} spy_answer;

typedef struct spy_state {
  spy_counter memory;
  spy_counter opencl;  // releasing and retaining cannot fail, and are not calls here
  atomic_long builds;
  atomic_long launches;
  atomic_long launch_events;
  atomic_long allocated_bytes;  // on the host, whether or not they were freed since
  atomic_long buffer_bytes;     // of those that were created
  atomic_long failed_builds;    // this many more fail to compile
  atomic_long failed_launches;  // this many more are out of resources
  atomic_long spoilt_reads;     // this many more come back as zeros
  atomic_long miscompiles;      // this many more subtract their products
  bool events_stay_running;
  const char *driver_version;  // in place of the real one
  const spy_answer *answers;
  const char *preamble;     // goes before every source
  char build_options[256];  // of the last build that was made to fail
  const char *idle_kernel;  // launches of the kernel of this name do nothing
  // Already built, it stands in for every source and binary, and its context for every new one.
  cl_program only_program;
  void (*on_build)(void);
  cl_int (*on_argument)(size_t size, const void *value);  // may refuse it
  void (*on_read)(void *bytes, size_t size);
} spy_state;

extern spy_state spy;

#endif
