// Prints how a fit went.
#ifndef TW_CLI_VERDICT_H
#define TW_CLI_VERDICT_H

#include <fit.h>

tw_status print_verdict(const tw_fit *fit, bool verbose, tw_error *error);

// Each timing with its estimates, as a line of JSON.
tw_status print_fit_rows(const tw_fit *fit, tw_error *error);

#endif
