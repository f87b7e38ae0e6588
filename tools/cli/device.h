// Finds the OpenCL device that --device names, and opens it.
#ifndef TW_CLI_DEVICE_H
#define TW_CLI_DEVICE_H

#include <tilewright/tilewright.h>

#include "device/profile.h"
#include "options.h"
#include "runtime/opencl.h"

enum { MAX_DEVICES = 256, DEVICE_TEXT_CAPACITY = 256 };

// The devices of all platforms. A device's place here is its index for --device.
typedef struct device_list {
  cl_device_id ids[MAX_DEVICES];
  size_t count;
} device_list;

typedef struct device_names {
  char device[DEVICE_TEXT_CAPACITY];
  char platform[DEVICE_TEXT_CAPACITY];
  char version[DEVICE_TEXT_CAPACITY];
  char driver[DEVICE_TEXT_CAPACITY];
} device_names;

typedef struct session {
  cl_device_id device;
  cl_context opencl;
  cl_command_queue queue;
  tw_context *context;
  tw_profile *profile;
  bool verbose;
} session;

// Fails if there is no device at all.
tw_status list_devices(device_list *list, tw_error *error);
device_names names_of_device(cl_device_id device);

// Prints two lines, each after `indent`.
void describe_profile(const tw_profile *profile, const char *indent);

// With `which` NULL: the best GPU, else the CPU.
tw_status find_device(const char *which, cl_device_id *device, tw_error *error);

tw_context_options context_options(const options *given);

// A failure leaves nothing to close.
tw_status session_open(const options *given, session *opened, tw_error *error);
void session_close(session *opened);

// Tries each of the device's vendor features, and prints how it did.
void print_verdicts(const session *on);

// Refuses a problem that no buffer could take, before the host fills gigabytes for it.
tw_status check_fits(const session *on, const tw_problem *problem, tw_error *error);

#endif
