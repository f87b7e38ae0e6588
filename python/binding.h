// What Python sees of the library: all that these headers declare.
#ifndef TW_PYTHON_BINDING_H
#define TW_PYTHON_BINDING_H

#include <tilewright/tilewright.h>
#include <tilewright/tune.h>

#include "inspect.h"

// A log function whose `user` is another. Python runs only for warnings, since a callback that
// meets a Ctrl-C would swallow it.
static inline void forward_warnings(void *user, tw_log_level level, const char *message) {
  if (level == TW_LOG_WARNING) ((tw_log_function)user)(NULL, level, message);
}

// Where one array's buffer and offset go in a problem.
typedef struct array_fields {
  tw_buffer *buffer;
  size_t *offset;
} array_fields;

// tw_matmul with handles as PyOpenCL gives them, since a cast of each takes Python too long.
// `places` has a buffer and an offset for each array. Returns the event, or 0 after an error.
static inline uintptr_t enqueue_matmul(tw_context *context, cl_command_queue queue,
                                       const tw_problem *problem, size_t array_count,
                                       const array_fields *fields, const uintptr_t *places,
                                       cl_uint wait_count, const uintptr_t *wait_list,
                                       tw_error *error) {
  for (size_t nth = 0; nth < array_count; nth++) {
    memcpy(fields[nth].buffer, &places[2 * nth], sizeof(tw_buffer));
    *fields[nth].offset = places[2 * nth + 1];
  }
  cl_event done = NULL;
  const cl_event *events = wait_count ? (const cl_event *)wait_list : NULL;
  return tw_matmul(context, queue, problem, wait_count, events, &done, error) ? 0 : (uintptr_t)done;
}

#endif
