#ifndef TW_CLI_EXPLAIN_H
#define TW_CLI_EXPLAIN_H

#include "common/summary.h"
#include "inspect.h"
#include "options/options.h"

// Every config key, with its meaning and values.
void list_keys(void);

// The kernel in one line, why it was chosen, and what it takes.
void print_kernel(const options *given, const char *device, const tw_inspection *kernel);
void print_candidates(const options *given, const tw_inspection *kernel);

const char *side_name(tw_side side);
// An operand's key as config text has it, such as "lhs.tiling=ordered".
short_text operand_setting(const tw_inspection *kernel, tw_side side, const char *key);

#endif
