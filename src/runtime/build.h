// One program on one device: from the disk cache if it is there, else from the compiler.
#ifndef TW_RUNTIME_BUILD_H
#define TW_RUNTIME_BUILD_H

#include <tilewright/tilewright.h>

#include "cache/key.h"
#include "generate/launch.h"
#include "generate/source.h"

typedef struct tw_executable {
  cl_program program;
  cl_kernel entries[TW_MAX_LAUNCHES];
} tw_executable;

tw_key tw_source_key(const tw_context *context, const tw_source *source);

// A driver refuses a kernel with TW_COMPILE_FAILED, or TW_UNSUPPORTED if it cannot launch it.
tw_status tw_executable_build(tw_context *context, const tw_kernel *kernel, const tw_source *source,
                              tw_executable *executable, tw_error *error);
void tw_executable_release(tw_executable *executable);

static inline bool tw_is_refusal(tw_status status) {
  return status == TW_COMPILE_FAILED || status == TW_UNSUPPORTED;
}

// Where a call goes, and what it waits for.
typedef struct tw_submission {
  cl_command_queue queue;
  bool in_order;
  cl_uint wait_count;
  const cl_event *wait_list;
} tw_submission;

// The caller keeps other threads off the executable. If `last` is not NULL it gets the event of the
// last kernel that was enqueued, even on failure, or NULL if there is none.
tw_status tw_executable_launch(const tw_executable *executable, const tw_geometry *geometry,
                               const tw_arguments *arguments, const tw_submission *submission,
                               cl_event *last, tw_error *error);

#endif
