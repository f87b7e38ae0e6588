// Holds a case's output to the error bounds.
#ifndef TW_TESTS_JUDGE_H
#define TW_TESTS_JUDGE_H

#include "subject.h"
#include "tally.h"

// `output` is the whole buffer after the call. A large case has a sample of its elements compared.
// TW_WRONG_RESULT names the first wrong element, or a byte outside the output that has changed.
tw_status judge_output(const subject *kernel, const host_case *host, const uint8_t *output,
                       tally *counts, tw_error *error);

#endif
