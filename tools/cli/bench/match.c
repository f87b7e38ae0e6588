// One problem of the benchmark: sets up our configs and the peers, and records how they did.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/bench.h"
#include "common/fail.h"
#include "common/numbers.h"
#include "options/wording.h"

// A peer may round more coarsely than we allow ourselves. Beyond this it is simply wrong.
static const double PEER_ERROR_LIMIT = 0.01;

typedef struct side {
  char label[SPEC_TEXT_CAPACITY];  // the problem that it runs
  tw_reference *data;              // unless it shares another side's
  operands operands;
  size_t next_copy;
} side;

typedef struct match {
  const session *on;
  const problem_spec *spec;
  const peer_list *peers;
  side sides[1 + PEER_COUNT];  // ours, then the peers'
  size_t variants;
  contestant *field;  // our variants, then the peers
  tw_plan *plans[MAX_CONFIGS];
} match;

static tw_status call_ours(const contestant *self, size_t copy, tw_error *error) {
  tw_problem problem = operands_problem(self->operands, copy);
  problem.config = self->config;
  const session *on = self->operands->on;
  return tw_matmul(on->context, on->queue, &problem, 0, NULL, NULL, error);
}

static tw_status set_up_side(match *game, side *own, const problem_spec *spec, const memory *kind,
                             tw_error *error) {
  spec_format(spec, own->label);
  const tw_reference *data = NULL;
  for (const side *other = game->sides; other < own && !data; other++) {
    if (strcmp(other->label, own->label) == 0) data = other->operands.data;
  }
  const tw_problem problem = spec_problem(spec, 0);
  if (!data) {
    tw_problem ungated = problem;
    ungated.epilogue_source = NULL;
    ungated.epilogue_arguments = NULL;
    TRY(tw_reference_create(&ungated, TW_FILL_RANDOM, BENCH_SEED, &own->data, error));
    data = own->data;
  }
  const size_t copies = contest_copies(&game->on->info, data);
  TRY(operands_create(game->on, kind, data, copies, &own->operands, error));
  return spec->is_gated ? operands_add_gate(&own->operands, &problem, error) : TW_OK;
}

// False if none of our configs can take part.
static bool enter_ours(match *game) {
  bool any = false;
  side *own = &game->sides[0];
  for (size_t nth = 0; nth < game->variants; nth++) {
    const tw_problem problem = spec_problem(game->spec, nth);
    contestant *each = &game->field[nth];
    *each = (contestant){.call = call_ours,
                         .operands = &own->operands,
                         .config = problem.config,
                         .next_copy = &own->next_copy};
    any |= check_fits(game->on, &problem, &each->failure) == TW_OK &&
           tw_plan_create(game->on->context, &problem, &game->plans[nth], &each->failure) == TW_OK;
  }
  tw_error error;
  if (!any || set_up_side(game, own, game->spec, &OPENCL_MEMORY, &error) == TW_OK) return any;
  for (size_t nth = 0; nth < game->variants; nth++) game->field[nth].failure = error;
  return false;
}

static tw_status enter_peer(match *game, size_t nth) {
  const peer *library = game->peers->peers[nth];
  side *own = &game->sides[1 + nth];
  contestant *each = &game->field[game->variants + nth];
  *each = (contestant){.call = library->call,
                       .operands = &own->operands,
                       .is_peer = true,
                       .next_copy = &own->next_copy};
  problem_spec spec = spec_plain(game->spec);
  if (library->is_for_weights) spec.rhs_format = game->spec->rhs_format;
  if (!library->adapt(&spec)) return FAIL(&each->failure, TW_UNSUPPORTED, "%s", "");
  TRY(set_up_side(game, own, &spec, library->memory, &each->failure));
  return library->prepare ? library->prepare(own->operands.problem, &each->failure) : TW_OK;
}

static void add_figures(json_t *object, const contestant *timed) {
  const size_t bytes = operands_bytes(timed->operands->data);
  json_object_set_new(object, "microseconds", json_figure(1e6 * timed->seconds));
  json_object_set_new(object, "gb_per_s", json_figure(1e-9 * (double)bytes / timed->seconds));
  json_object_set_new(object, "spread", json_figure(timed->spread));
  json_object_set_new(object, "error", json_figure(timed->relative_error));
  json_object_set_new(object, "turns", json_integer((json_int_t)timed->turns));
  json_object_set_new(object, "copies", json_integer((json_int_t)timed->operands->copies));
}

static void add_peer(const match *game, size_t nth, json_t *record) {
  const contestant *timed = &game->field[game->variants + nth];
  const tw_error *failure = &timed->failure;
  if (failure->status != TW_OK && !*failure->message) return;  // it has nothing like this problem
  const char *name = game->peers->peers[nth]->name;
  const char *label = game->sides[1 + nth].label;
  const bool is_coarse =
      failure->status == TW_WRONG_RESULT && timed->relative_error < PEER_ERROR_LIMIT;
  json_t *details = json_pack("{so}", "version", json_text(game->peers->versions[nth]));
  char note[SPEC_TEXT_CAPACITY + TW_MESSAGE_CAPACITY] = "";
  if (failure->status == TW_OK || is_coarse) {
    const double gflops = spec_gflop(game->spec) / timed->seconds;
    json_object_set_new(json_object_get(record, "peers"), name, json_figure(gflops));
    add_figures(details, timed);
    if (strcmp(label, game->sides[0].label) != 0) {
      snprintf(note, sizeof note, "ran plain %s%s", label, is_coarse ? ", and " : "");
    }
    const size_t used = strlen(note);
    if (is_coarse) snprintf(note + used, sizeof note - used, "exceeds our error bound");
  } else {
    snprintf(note, sizeof note, "failed: %s", failure->message);
  }
  if (*note) json_object_set_new(details, "note", json_text(note));
  json_object_set_new(json_object_get(record, "peer_details"), name, details);
}

static json_t *describe(const session *on, const problem_spec *spec, const char *pinned) {
  char label[SPEC_TEXT_CAPACITY];
  spec_format(spec, label);
  return json_pack("{ss ss# ss ss sI so so}", "problem", label, "shape", label,
                   (int)strcspn(label, " "), "dtype", tw_dtype_name(spec_dtype(spec)), "layout",
                   spec_layout(spec), "batch", (json_int_t)MAX(spec->batch, 1), "device",
                   json_text(names_of_device(on->device).device), "pinned",
                   json_text(pinned ? pinned : ""));
}

// So that another program can time the same groups.
static json_t *ends_of(const tw_reference *data) {
  size_t size = 0;
  const int32_t *ends = tw_reference_data(data, TW_ROLE_ENDS, &size);
  json_t *list = json_array();
  for (size_t nth = 0; nth < size / sizeof *ends; nth++)
    json_array_append_new(list, json_integer(ends[nth]));
  return list;
}

static json_t *record_of(const match *game, size_t variant) {
  const contestant *timed = &game->field[variant];
  const tw_plan *plan = game->plans[variant];
  json_t *record = describe(game->on, game->spec, timed->config);
  json_object_update_new(
      record, json_pack("{ss? sn sn s{}}", "config", plan ? tw_plan_config(plan) : NULL, "gflops",
                        "error", "peers"));
  if (timed->failure.status != TW_OK) {
    tw_error failure = timed->failure;
    in_option_words(failure.status, game->spec, &failure);
    json_object_set_new(record, "failure", json_text(failure.message));
    return record;
  }
  json_object_set_new(record, "gflops", json_figure(spec_gflop(game->spec) / timed->seconds));
  add_figures(record, timed);
  if (game->spec->groups) json_object_set_new(record, "ends", ends_of(timed->operands->data));
  json_object_set_new(record, "peer_details", json_object());
  for (size_t nth = 0; nth < game->peers->count; nth++) add_peer(game, nth, record);
  return record;
}

void bench_problem(const session *on, const peer_list *peers, const problem_spec *spec,
                   report *results) {
  match game = {.on = on, .spec = spec, .peers = peers, .variants = spec_variant_count(spec)};
  contestant *field = calloc(game.variants + peers->count, sizeof *field);
  if (!field) {
    report_add(results, NULL);
    return;
  }
  game.field = field;
  if (enter_ours(&game)) {
    for (size_t nth = 0; nth < peers->count; nth++) enter_peer(&game, nth);
    contest_run(on, field, game.variants + peers->count, results->given->seconds);
  }
  for (size_t nth = 0; nth < game.variants; nth++) {
    report_add(results, record_of(&game, nth));
    tw_plan_destroy(game.plans[nth]);
  }
  for (side *each = game.sides; each < game.sides + COUNT(game.sides); each++) {
    operands_release(&each->operands);
    tw_reference_destroy(each->data);
  }
  free(field);
}
