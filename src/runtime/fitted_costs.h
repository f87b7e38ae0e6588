// Finds the profile that was fitted to a device.
#ifndef TW_RUNTIME_FITTED_COSTS_H
#define TW_RUNTIME_FITTED_COSTS_H

#include <limits.h>

#include "device/profile.h"
#include "runtime/log.h"

// The user's own file for the device, which need not exist.
tw_status tw_own_profile_locate(const tw_profile *device, char path[PATH_MAX], tw_error *error);

// Gives the device the costs of the file that the options lead to. What goes wrong is logged.
void tw_take_fitted_costs(const tw_context_options *options, const tw_logger *logger,
                          tw_profile *device);

#endif
