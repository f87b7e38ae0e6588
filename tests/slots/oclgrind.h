// Runs a test program under Oclgrind, which reports in its log and never in its exit status.
#ifndef TW_TESTS_OCLGRIND_H
#define TW_TESTS_OCLGRIND_H

#include <tilewright/status.h>

// Starts the program anew under Oclgrind, unless that has been done. $OCLGRIND_* give its options.
// Exits with Meson's status for a skipped test if there is no Oclgrind.
void oclgrind_enter(char **words);

// Fails with the start of what Oclgrind has reported since the last call.
tw_status oclgrind_check(tw_error *error);

#endif
