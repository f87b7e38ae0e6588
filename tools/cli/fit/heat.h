// Times one problem's trials in turns, as `bench` does, but far more briefly.
#ifndef TW_CLI_HEAT_H
#define TW_CLI_HEAT_H

#include <fit.h>

#include "fit/stock.h"

// About what one trial takes.
double heat_seconds(const tw_profile_info *device, const tw_trial *trial);

// Gives the time of each trial whose program `is_built`, and leaves 0 for one that lacks scratch.
// A program that fails is reported and struck out. False if that may have harmed the device.
bool heat_run(const tw_survey *survey, size_t problem, const operands *held, bool *is_built,
              double *seconds);

void report_failed_trial(const tw_survey *survey, size_t problem, const tw_trial *trial,
                         const char *message);

// The fastest few, and the default.
void print_heat(const tw_survey *survey, size_t problem, const double *seconds, bool verbose);

#endif
