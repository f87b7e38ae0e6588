// What the runtime's tests share. They use the same few kernels, which the driver compiles once.
#ifndef TW_TESTS_FIXTURE_H
#define TW_TESTS_FIXTURE_H

#include "harness.h"
#include "scratch.h"
#include "spy.h"
#include "unit.h"

extern const matmul_case PLAIN;  // one kernel, no scratch
extern const matmul_case SPLIT;  // two kernels, with scratch between them

extern const matmul_case SMALL;  // like SPLIT, in a block so small that its proof takes no time

// A case and its buffers. It must not be moved.
typedef struct job {
  host_case host;
  device_case run;
} job;

tw_problem *job_create(const test_device *device, const matmul_case *spec, job *made);
void job_release(job *made);

// Opens a device whose log `logged` searches. It has no disk cache unless the options name one, and
// likewise no tuning file.
test_device open_logged(tw_context_options options);
tw_context_options logging(tw_context_options options);
bool logged(const char *words);

// Its tuning file starts with an entry for gapless row-major f32, of which this is the rest.
test_device open_with_tuning(const char *shape_and_config);
test_device open_with_options_and_tuning(tw_context_options options, const char *shape_and_config);

tw_plan *plan_for(const test_device *device, tw_problem problem);

// Builds the case's kernel, the context's first, and sets spy.only_program to it. The driver then
// compiles nothing more, until `stop_standing_in`.
void stand_in_for_every_program(const test_device *device, const matmul_case *spec);
void stop_standing_in(void);

size_t entries_in(const char *cache_dir);
tw_cache_stats stats_of(const test_device *device);
cl_command_queue new_queue(const test_device *device, bool in_order);

#endif
