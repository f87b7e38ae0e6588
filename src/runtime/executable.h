// A built program and its OpenCL kernels, and how a call reaches them.
#ifndef TW_RUNTIME_EXECUTABLE_H
#define TW_RUNTIME_EXECUTABLE_H

#include <tilewright/tilewright.h>

#include "generate/launch.h"

typedef struct tw_executable {
  cl_program program;
  cl_kernel entries[TW_ENTRY_COUNT];
} tw_executable;

void tw_executable_release(tw_executable *executable);

tw_status tw_set_arguments(cl_kernel entry, const tw_arguments *arguments, tw_error *error);

// Where a call goes, and what it waits for.
typedef struct tw_submission {
  cl_command_queue queue;
  bool in_order;
  cl_uint wait_count;
  const cl_event *wait_list;
} tw_submission;

// Enqueues the launches of one panel. The caller keeps other threads off the executable. If `last`
// is not NULL it gets the event of the last kernel that was enqueued, even on failure, or NULL if
// there is none.
tw_status tw_executable_launch(const tw_executable *executable, const tw_geometry *geometry,
                               const tw_arguments *arguments, const tw_submission *submission,
                               cl_event *last, tw_error *error);

// The same for every panel of a resolved problem, whose workspace holds the geometry's bytes.
tw_status tw_executable_run(const tw_executable *executable, const tw_kernel *kernel,
                            const tw_geometry *geometry, const tw_problem *problem,
                            const tw_submission *submission, cl_event *last, tw_error *error);

#endif
