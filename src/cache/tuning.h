// The tuning file: for each device and class of workload, the config that was fastest.
// docs/tuning.md has the format.
#ifndef TW_CACHE_TUNING_H
#define TW_CACHE_TUNING_H

#include "base/text.h"
#include "platform/files.h"
#include "problem/workload.h"
#include "slots/config.h"

enum { TW_TUNING_MAX_BYTES = 16 << 20 };

// The entries of one device.
typedef struct tw_tuning {
  struct tw_tuning_entry *entries;
  size_t count;
} tw_tuning;

// Hears of each bad line, which is then passed over. The message starts with "line N: ".
typedef void (*tw_tuning_complaint)(void *user, const char *message);

// `given`, or if that is NULL the default path.
tw_status tw_tuning_locate(const char *given, char path[TW_PATH_BYTES], tw_error *error);
bool tw_tuning_is_named(const char *given);  // by the caller or the environment

// These fail only if the text as a whole is no tuning file. A missing file is an empty one.
tw_status tw_tuning_parse(const char *text, size_t length, const char *device,
                          tw_tuning_complaint complain, void *user, tw_tuning *tuning,
                          tw_error *error);
tw_status tw_tuning_load(const char *path, const char *device, tw_tuning_complaint complain,
                         void *user, tw_tuning *tuning, tw_error *error);
void tw_tuning_release(tw_tuning *tuning);

// The line of the entry that serves this workload and keeps these pins, or 0. `tuned` gets the pins
// and the entry's keys together; the selector has yet to validate them.
size_t tw_tuning_find(const tw_tuning *tuning, const tw_workload *workload, const tw_pins *pins,
                      tw_pins *tuned);

// Adds an entry, or replaces the one for this workload, and leaves every other line as it is. Any
// number of threads and processes may do so at once.
// With a NULL `config` it is a rehearsal, which fails as saving would but changes no byte.
tw_status tw_tuning_save(const char *path, const char *device, const tw_workload *workload,
                         const tw_pins *pins, const tw_config *config, tw_error *error);

#endif
