// The benchmark's three measurements.
#ifndef TW_CLI_BENCH_H
#define TW_CLI_BENCH_H

#include "bench/report.h"
#include "peers/peer.h"

enum { BENCH_SEED = 1 };

// Adds a record for each config of the spec, also for one that fails.
void bench_problem(const session *on, const peer_list *peers, const problem_spec *spec,
                   report *results);

// These print one result each.
tw_status bench_bandwidth(const session *on, const options *given, tw_error *error);
tw_status bench_overhead(const session *on, const options *given, tw_error *error);

#endif
