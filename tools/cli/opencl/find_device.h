// The OpenCL devices that are present, and the one that --device names.
#ifndef TW_CLI_FIND_DEVICE_H
#define TW_CLI_FIND_DEVICE_H

#include <tilewright/tilewright.h>

// The arguments of a clGet...Info call that fill `variable`.
#define INTO(variable) sizeof(variable), &(variable), NULL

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

// Fails if there is no device at all.
tw_status list_devices(device_list *list, tw_error *error);
device_names names_of_device(cl_device_id device);

// With `which` NULL: the best GPU, else the CPU.
tw_status find_device(const char *which, cl_device_id *device, tw_error *error);

#endif
