#include "bench/bench.h"

#include <stdlib.h>
#include <string.h>
#ifdef __GLIBC__
#endif

#include "commands.h"
#include "common/fail.h"
#include "common/messages.h"
#include "common/numbers.h"
#include "options/choices.h"
#include "platform/system.h"

tw_status bench_check(const options *given, tw_error *error) {
  const bool has_problems = given->spec.m || given->suite || given->random;
  if (given->seed.is_given && !given->random) return check_shape_suite_or_random(given, error);
  if (given->from) {
    if (!has_problems && !given->bandwidth && !given->overhead) return TW_OK;
    return REFUSE("--from measures nothing, so it takes no problem");
  }
  if (given->overhead) {
    if (!given->suite && !given->random && !given->svg) return check_one_config(given, error);
    return REFUSE("--overhead takes no --suite, --random or --svg");
  }
  if (given->bandwidth && !has_problems && !given->svg) return TW_OK;
  peer_list peers;
  TRY(peers_choose(given->peers, &peers, error));
  return check_shape_suite_or_random(given, error);
}

static tw_status bench_rows(const session *on, const suite *problems, report *results,
                            tw_error *error) {
  const options *given = results->given;
  peer_list peers;
  TRY(peers_choose(given->peers, &peers, error));
  TRY(peers_open(on, given->peers != NULL, &peers, error));
  for (size_t nth = 0; nth < peers.count; nth++) {
    json_object_set_new(results->peers, peers.peers[nth]->name, json_text(peers.versions[nth]));
  }
  char label[SPEC_TEXT_CAPACITY];
  for (size_t nth = 0; nth < problems->count; nth++) {
    spec_format(&problems->rows[nth], label);
    results->label_length = MAX(results->label_length, strlen(label));
    results->row_count += spec_variant_count(&problems->rows[nth]);
  }
  // A lone result comes soon, and should come first.
  if (results->row_count > 1) peers_note_missing(&peers);
  for (size_t nth = 0; nth < problems->count; nth++) {
    spec_format(&problems->rows[nth], label);
    progress_show((double)nth / (double)problems->count, label);
    bench_problem(on, &peers, &problems->rows[nth], results);
  }
  if (results->row_count == 1) peers_note_missing(&peers);
  return report_finish(results, error);
}

static tw_status measure(suite *problems, report *results, tw_error *error) {
  const options *given = results->given;
  // PoCL's threads otherwise wander between cores. It reads this when it starts.
  tw_environment_suggest("POCL_AFFINITY", "1");
  session on;
  TRY(session_open(given, &on, error));
  // Faulting fresh pages in takes longer than filling them, so each problem reuses the last one's.
  // Not for a CPU, whose contestants would then get pages of unequal sizes.
  if (!on.info.is_cpu) tw_keep_freed_memory();
  tw_status status = given->overhead ? bench_overhead(&on, given, error) : TW_OK;
  if (status == TW_OK && given->random) {
    status = draw_problems(given, kind_of_device(on.profile), problems, error);
  }
  if (status == TW_OK && given->bandwidth) status = bench_bandwidth(&on, given, error);
  if (status == TW_OK && problems->count) status = bench_rows(&on, problems, results, error);
  session_close(&on);
  return status;
}

static tw_status run_bench(report *results, tw_error *error) {
  const options *given = results->given;
  if (given->from) return report_replay(results, given->from, error);
  suite problems = {0};
  if (given->suite || (given->spec.m && !given->overhead)) {
    TRY(load_problems(given, &problems, error));
  }
  const tw_status status = measure(&problems, results, error);
  suite_release(&problems);
  return status;
}

tw_status bench_main(const options *given, tw_error *error) {
  report results = {.given = given, .records = json_array(), .peers = json_object()};
  const tw_status status =
      results.records && results.peers ? run_bench(&results, error) : NO_MEMORY(error);
  json_decref(results.records);
  json_decref(results.peers);
  return status;
}
