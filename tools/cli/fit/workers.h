// Runs tasks on a device in other processes. A driver may compile only one program at a time in
// each, and a kernel that faults spoils only its own. The caller must not have opened OpenCL.
#ifndef TW_CLI_WORKERS_H
#define TW_CLI_WORKERS_H

#include "opencl/session.h"

// False if the device may have been harmed: a fresh process then takes over.
typedef bool task_function(const session *on, size_t task, void *user);

typedef struct work {
  task_function *run;
  void *user;  // each process has its own copy of what is not in shared memory
  size_t tasks, processes;
  double deadline;  // as tw_now() counts; no task starts later, and none ends much later
  // Reports the task in which a process died. May be NULL.
  void (*blame)(size_t task, const char *cause, void *user);
} work;

// Tasks start in order. Fails only if no process could open the device.
tw_status workers_run(const options *given, const work *all, tw_error *error);

#endif
