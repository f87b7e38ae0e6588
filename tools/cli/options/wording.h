// The library's messages name the fields of a tw_problem, and the command's user typed options.
#ifndef TW_CLI_WORDING_H
#define TW_CLI_WORDING_H

#include "options/spec.h"

// Rewords the message of a call that was given the spec's problem, if `status` is a failure.
tw_status in_option_words(tw_status status, const problem_spec *spec, tw_error *error);

#endif
