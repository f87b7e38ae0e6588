// All that `tilewright fit` needs of the library's insides. docs/fitting.md describes the whole.
#ifndef TW_FIT_FIT_H
#define TW_FIT_FIT_H

#include <stdio.h>

#include <tilewright/tilewright.h>

#include "platform/files.h"

// Timings: what files of them hold.

enum { TW_MAX_TIMINGS_BYTES = 16 << 20, TW_MAX_KERNEL_NUMBER = 100000 };

typedef struct tw_timings tw_timings;

// Only the command knows how a suite spells a problem.
typedef tw_status tw_problem_reader(const char *line, tw_problem *problem, tw_error *error);

tw_status tw_timings_create(tw_problem_reader *read_problem, tw_timings **timings, tw_error *error);
void tw_timings_destroy(tw_timings *timings);
// Adds a file's text to those before it.
tw_status tw_timings_add(tw_timings *timings, const char *text, size_t length, tw_error *error);
// The device of the last recording, with the most features that it had in any. NULL if none.
const tw_profile *tw_timings_device(const tw_timings *timings);
bool tw_timings_allow(const tw_timings *timings, const tw_profile *device);  // none, or of that one

// A survey: the configs that are worth timing on some problems, and the programs that they need.

typedef struct tw_survey tw_survey;

typedef struct tw_trial {
  size_t program;  // trials with the same source share it; the lower, the more it is needed
  size_t kernel;   // trials that differ only in problem and split_k share it
  uint32_t split_k;
  double estimate;   // in seconds
  const char *pins;  // that led to it, or NULL
  bool is_default;   // what a call with nothing pinned gets
} tw_trial;

typedef struct tw_surveyed_problem {
  const char *label;   // its line in a suite
  tw_problem problem;  // with its defaults filled in
  tw_trial *trials;
  size_t trial_count;
} tw_surveyed_problem;

// A problem gets at most `candidates`, each estimated at no more than `within` times the best.
tw_status tw_survey_create(const tw_profile *profile, double within, size_t candidates,
                           tw_survey **survey, tw_error *error);
void tw_survey_destroy(tw_survey *survey);
// If `is_pinned`, the problem gets only its default, and then what tw_survey_pin adds.
tw_status tw_survey_add(tw_survey *survey, const char *label, const tw_problem *problem,
                        bool is_pinned, tw_error *error);
// Gives the last problem the best candidate with these keys. The text must outlive the survey.
tw_status tw_survey_pin(tw_survey *survey, const char *pins, tw_error *error);
// Ends the adding. Problems that may share programs become neighbours.
tw_status tw_survey_close(tw_survey *survey, tw_error *error);

size_t tw_survey_problem_count(const tw_survey *survey);
size_t tw_survey_program_count(const tw_survey *survey);
const tw_surveyed_problem *tw_survey_problem(const tw_survey *survey, size_t nth);
// A trial that needs the program, and the number of its problem.
const tw_trial *tw_survey_user(const tw_survey *survey, size_t program, size_t *problem);
const char *tw_survey_family(const tw_survey *survey, const tw_trial *trial);
// The caller frees it. NULL without the memory.
char *tw_survey_config(const tw_survey *survey, const tw_trial *trial);
// A plan for this very config, and no fallback.
tw_status tw_survey_plan(const tw_survey *survey, size_t problem, const tw_trial *trial,
                         tw_context *context, tw_plan **plan, tw_error *error);

// Starts a recording, after the `earlier` ones that the file holds: the device, and those kernels
// that are new to the file and have a program that `is_built`.
tw_status tw_survey_write_head(tw_survey *survey, const tw_timings *earlier, const bool *is_built,
                               FILE *file, tw_error *error);
// `seconds` has a time for each trial, or 0.
void tw_survey_write_problem(const tw_survey *survey, size_t problem, const double *seconds,
                             FILE *file);

// Lets a profile cross from one process to another, with what its file would leave out.
size_t tw_profile_bytes(void);

// A fit of the cost model's constants to timings, which must outlive it.

typedef struct tw_fit tw_fit;

typedef enum tw_fit_stage {
  TW_FIT_BEFORE,       // with the built-in costs
  TW_FIT_HOLDING_OUT,  // fitted to four fifths of the problems
  TW_FIT_AFTER,        // fitted to all
  TW_FIT_STAGES,
} tw_fit_stage;

typedef struct tw_fit_counts {
  size_t problems, rows;
  size_t skipped;  // timings whose family is gone, or whose config no longer derives
  size_t constants;
} tw_fit_counts;

typedef struct tw_fit_problem {
  const char *label, *device;
  bool is_portable;  // it was timed without vendor paths that the device has
  bool is_held_out;
  size_t first_row, row_count, fastest_row;
} tw_fit_problem;

typedef struct tw_fit_row {
  const char *family;
  double seconds;
  const double *estimates;  // by stage
} tw_fit_row;

// Until tw_fit_run, every stage has the built-in costs.
tw_status tw_fit_create(const tw_timings *timings, tw_fit **fit, tw_error *error);
tw_status tw_fit_run(tw_fit *fit, tw_error *error);
void tw_fit_destroy(tw_fit *fit);

tw_fit_counts tw_fit_count(const tw_fit *fit);
tw_fit_problem tw_fit_problem_at(const tw_fit *fit, size_t nth);
tw_fit_row tw_fit_row_at(const tw_fit *fit, size_t nth);
char *tw_fit_config_at(const tw_fit *fit, size_t nth);  // of a row; the caller frees it

// The timings' device, with every cost of its kind, fitted or not.
const tw_profile *tw_fit_profile(const tw_fit *fit);
// Where the library looks for the user's own profile of that device.
tw_status tw_fit_own_path(const tw_fit *fit, char path[TW_PATH_BYTES], tw_error *error);
tw_status tw_fit_save_as_own(const tw_fit *fit, const char *path, tw_error *error);

#endif
