// The tuner: times configs on the device, and keeps the best in the context's tuning file.
#ifndef TILEWRIGHT_TUNE_H
#define TILEWRIGHT_TUNE_H

#include <tilewright/tilewright.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { TW_TUNE_CONFIG_CAPACITY = 1024 };

typedef struct tw_tune_report {
  size_t struct_size;  // sizeof(tw_tune_report), set by the caller
  double elapsed_seconds;
  double budget_seconds;
  uint32_t timed;          // configs that gave the right result
  uint32_t rejected;       // those that failed to build, to launch or to give it
  double default_seconds;  // for one call with the untuned config
  double best_seconds;     // never more than default_seconds
  bool saved;              // whether best_config is now in the tuning file
  char best_config[TW_TUNE_CONFIG_CAPACITY];
} tw_tune_report;

// Called after each config. Returning false ends the search, and keeps the best so far.
typedef bool (*tw_tune_progress_function)(void *user, const tw_tune_report *so_far);

typedef struct tw_tune_options {
  size_t struct_size;     // sizeof(tw_tune_options)
  double budget_seconds;  // default: 30. The untuned config is timed however short this is.
  tw_tune_progress_function progress;
  void *progress_user;
} tw_tune_options;

// Searches among the configs that keep the problem's pinned keys. It works on data and in an OpenCL
// context of its own, so the problem needs no buffers. Later calls on `context` use the result,
// unless it has no tuning file. `options` and `report` may be NULL. A tuning file that cannot be
// used gives TW_IO_FAILED before the search. If saving fails after it, the report is still filled.
TW_API tw_status tw_tune(tw_context *context, const tw_problem *problem,
                         const tw_tune_options *options, tw_tune_report *report, tw_error *error);

#ifdef __cplusplus
}
#endif
#endif
