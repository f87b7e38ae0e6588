// Runs a test program under Oclgrind, which reports in its log and never in its exit status.
#ifndef TW_TESTS_OCLGRIND_H
#define TW_TESTS_OCLGRIND_H

#include <tilewright/status.h>

// Starts the program anew under Oclgrind, as a device with these limits, unless that has been done.
// Exits with Meson's status for a skipped test if there is no Oclgrind.
void oclgrind_enter(char **words, const char *local_bytes, const char *max_units);

// Fails with the start of what Oclgrind has reported since the last call.
tw_status oclgrind_check(tw_error *error);

#endif
