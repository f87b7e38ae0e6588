// Prints what a device has, and which of it works.
#ifndef TW_CLI_FEATURES_H
#define TW_CLI_FEATURES_H

#include "opencl/session.h"

// Two lines, each after `indent`.
void print_profile(const tw_profile *profile, const char *indent);

// Tries each of the device's vendor features, and prints how it did.
void print_verdicts(const session *on);

#endif
