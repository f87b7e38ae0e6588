// Ordinary problems, drawn at random. docs/command.md gives the distribution.
#ifndef TW_CLI_DRAW_H
#define TW_CLI_DRAW_H

#include <stdint.h>

#include "options/suite.h"

enum { DEFAULT_DRAW_SEED = 1 };

// The same on every platform, and a longer draw starts with a shorter one. What `fixed` gives is
// not drawn. A failure leaves nothing to release.
tw_status suite_draw(size_t count, uint64_t seed, bool is_cpu, const problem_spec *fixed,
                     suite *drawn, tw_error *error);

#endif
