// Tilewright: matmul in the caller's OpenCL context, through kernels written at run time.
// Every function may be called from many threads, on one context or one plan.
#ifndef TILEWRIGHT_TILEWRIGHT_H
#define TILEWRIGHT_TILEWRIGHT_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <stdbool.h>
#include <stdint.h>

#include <tilewright/config.h>
#include <tilewright/dtype.h>
#include <tilewright/problem.h>
#include <tilewright/profile.h>
#include <tilewright/recipe.h>
#include <tilewright/reference.h>
#include <tilewright/stage.h>
#include <tilewright/status.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tw_context tw_context;
typedef struct tw_plan tw_plan;

typedef enum tw_log_level { TW_LOG_WARNING = 0, TW_LOG_INFO = 1 } tw_log_level;
// Called on whichever thread has news, perhaps on several at once. It must not call Tilewright.
typedef void (*tw_log_function)(void *user, tw_log_level level, const char *message);

typedef struct tw_context_options {
  size_t struct_size;             // sizeof(tw_context_options)
  const char *cache_dir;          // default: $TILEWRIGHT_CACHE_DIR, else the user's cache directory
  const char *shipped_cache_dir;  // read-only; default: $TILEWRIGHT_SHIPPED_CACHE_DIR
  uint64_t disk_cache_bytes;      // default: 512 MiB
  const char *tuning_file;        // default: $TILEWRIGHT_TUNING_FILE, else the user's own
  bool no_disk_cache;
  bool no_tuning_file;
  bool portable_only;  // turns every vendor path off, as $TILEWRIGHT_PORTABLE=1 does
  tw_log_function log;
  void *log_user;
  // Skips the known-answer run of each new kernel, as $TILEWRIGHT_NO_KERNEL_PROOF=1 does.
  bool no_kernel_proof;
  // A profile from `tilewright fit`, whose costs count if it is for this device; "" for none.
  // Default: $TILEWRIGHT_PROFILE, else the user's own, unless `no_tuning_file` is set.
  const char *profile_file;
  // The most that the pool of scratch grows to. Default: 1/32 of the device's memory, from 32 to
  // 256 MiB.
  uint64_t scratch_bytes;
  // As $TILEWRIGHT_BACKGROUND=1: a call that pins nothing runs on another kernel until a thread of
  // the context's has compiled its own. The last bits of a result may change at that switch.
  bool compile_in_background;
} tw_context_options;

typedef struct tw_cache_stats {
  size_t struct_size;  // sizeof(tw_cache_stats), set by the caller
  uint64_t memory_hits;
  uint64_t disk_hits;
  uint64_t misses;  // each is one compile
  double compile_seconds;
} tw_cache_stats;

// `device` may be NULL if the OpenCL context has only one; `options` may be NULL.
TW_API tw_status tw_context_create(cl_context opencl, cl_device_id device,
                                   const tw_context_options *options, tw_context **context,
                                   tw_error *error);
// Work that is already enqueued still completes, and a plan works until it is destroyed too.
// It waits for a compile in the background that has begun, and drops the others.
TW_API void tw_context_destroy(tw_context *context);
// Returns once the kernels that earlier calls left to the background have taken over, or have
// failed, which the log reports.
TW_API tw_status tw_context_wait_for_compiles(tw_context *context, tw_error *error);
TW_API tw_status tw_context_cache_stats(tw_context *context, tw_cache_stats *stats,
                                        tw_error *error);

// The path of the file that the context reads and tw_tune writes; NULL if it has none.
TW_API const char *tw_context_tuning_file(const tw_context *context);

// TW_OK if the context uses the feature; a vendor path gets its known-answer trial now, unless it
// has had it. TW_WRONG_RESULT says why that failed. TW_UNSUPPORTED: it is absent or turned off.
TW_API tw_status tw_context_check_feature(tw_context *context, const char *feature,
                                          tw_error *error);

// What the context chooses its kernels for: the device, less what is turned off or has failed.
TW_API tw_status tw_context_profile(tw_context *context, tw_profile **profile, tw_error *error);

TW_API tw_status tw_profile_probe(cl_device_id device, tw_profile **profile, tw_error *error);

// Reports the code of one of your own OpenCL calls as the library would: TW_OK for CL_SUCCESS, and
// else a message with the names of the call and the code.
TW_API tw_status tw_check_opencl(cl_int code, const char *call, tw_error *error);

// Enqueues the problem and returns without waiting for it. The wait list and the event work as in
// any clEnqueue call. Bad input is refused before anything is enqueued.
TW_API tw_status tw_matmul(tw_context *context, cl_command_queue queue, const tw_problem *problem,
                           cl_uint wait_count, const cl_event *wait_list, cl_event *event,
                           tw_error *error);

// A plan chooses and compiles ahead of the first call. The problem needs no buffers yet.
TW_API tw_status tw_plan_create(tw_context *context, const tw_problem *problem, tw_plan **plan,
                                tw_error *error);
TW_API void tw_plan_destroy(tw_plan *plan);
TW_API const char *tw_plan_config(const tw_plan *plan);
TW_API size_t tw_plan_workspace_size(const tw_plan *plan);

// Like tw_matmul, with the plan's kernel. The problem may differ from the planned one in buffers,
// sizes, scalars, offsets and strides, as long as it is aligned well enough for that kernel.
TW_API tw_status tw_plan_run(tw_plan *plan, cl_command_queue queue, const tw_problem *problem,
                             cl_uint wait_count, const cl_event *wait_list, cl_event *event,
                             tw_error *error);

#ifdef __cplusplus
}
#endif
#endif
