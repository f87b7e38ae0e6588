// Finds the profile that was fitted to a device.
#ifndef TW_RUNTIME_FITTED_COSTS_H
#define TW_RUNTIME_FITTED_COSTS_H

#include "device/profile.h"
#include "platform/files.h"
#include "runtime/log.h"

// The user's own file for the device, which need not exist.
tw_status tw_own_profile_locate(const tw_profile *device, char path[TW_PATH_BYTES],
                                tw_error *error);

// Gives the device the costs of the file that the options lead to. What goes wrong is logged.
void tw_take_fitted_costs(const tw_context_options *options, const tw_logger *logger,
                          tw_profile *device);

#endif
