// The part of resolving a problem that concerns its annexes.
#ifndef TW_PROBLEM_ANNEX_CHECKS_H
#define TW_PROBLEM_ANNEX_CHECKS_H

#include <tilewright/problem.h>

// Once the batch is resolved, and before anything else reads them.
tw_status tw_check_annex_sizes(const tw_problem *problem, tw_error *error);

// Once all the matrices are. Alpha or beta becomes 1 where an array takes its place.
tw_status tw_resolve_annexes(tw_problem *problem, tw_error *error);

#endif
