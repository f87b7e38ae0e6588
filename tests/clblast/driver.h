// What the C++ client needs of the tests' support, whose own headers are C alone.
#ifndef TW_TESTS_CLBLAST_DRIVER_H
#define TW_TESTS_CLBLAST_DRIVER_H

#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

// On the tests' device. Every queue is in the same OpenCL context.
cl_command_queue new_test_queue(cl_command_queue_properties properties);

// How many of each any library in the process has enqueued so far.
extern int kernel_launches, buffer_copies;

#ifdef __cplusplus
}
#endif
#endif
