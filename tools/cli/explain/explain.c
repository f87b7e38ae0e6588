// Says which kernel a problem gets, why, and what it is made of.
#include "explain/explain.h"

#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "common/fail.h"
#include "common/messages.h"
#include "common/numbers.h"
#include "common/output.h"
#include "explain/picture.h"
#include "opencl/features.h"
#include "options/choices.h"
#include "options/wording.h"

typedef struct explanation {
  session on;  // with --device
  tw_profile *profile;
  tw_plan *plan;
  tw_inspection *kernel;
  picture pictures[2 * PICTURES_PER_OPERAND];
} explanation;

tw_status explain_check(const options *given, tw_error *error) {
  if (given->list && (given->spec.m || given->svg)) {
    return REFUSE("--list takes no --shape and no --svg");
  }
  if (!given->list && !given->spec.m) return REFUSE("give --shape MxNxK, or --list");
  TRY(check_device_or_target(given, error));
  return check_one_config(given, error);
}

// The plan has the last word: it knows the tuning file, and what the driver accepts.
static tw_status plan_on_device(const options *given, const tw_problem *problem, explanation *told,
                                tw_error *error) {
  TRY(session_open(given, &told->on, error));
  tw_context *context = told->on.context;
  for (size_t nth = 0; tw_feature_at(nth); nth++) {
    tw_context_check_feature(context, tw_feature_at(nth), NULL);
  }
  TRY(in_option_words(tw_plan_create(context, problem, &told->plan, error), &given->spec, error));
  return tw_context_profile(context, &told->profile, error);
}

// Says what the device would have run if all its vendor features were in use.
static void print_first_choice(const tw_problem *problem, const explanation *told) {
  tw_inspection *first = NULL;
  if (tw_inspect(problem, told->on.profile, NULL, &first, NULL) != TW_OK) return;
  size_t lacking = 0;
  for (char *feature = strtok(first->features, " "); feature; feature = strtok(NULL, " ")) {
    if (tw_profile_has_feature(told->profile, feature)) continue;
    printf("%s %s", lacking++ ? "" : "The first choice falls back, since it needs:", feature);
  }
  if (lacking) printf("\n  It was: %s\n", describe_config(first->config).text);
  tw_inspection_destroy(first);
}

static void draw_operand(const tw_inspection *kernel, tw_side side, picture *drawn) {
  const tw_inspected_operand *operand = &kernel->operands[side];
  draw_tile_order(operand_setting(kernel, side, "tiling").text, operand, &drawn[0]);
  draw_loading(operand_setting(kernel, side, "loader").text, operand, &drawn[1]);
  draw_store_banks(side_name(side), operand, &drawn[2]);
  draw_read_banks(side_name(side), operand, &drawn[3]);
}

static tw_status explain(const options *given, explanation *told, tw_error *error) {
  const tw_problem problem = spec_problem(&given->spec, 0);
  TRY(given->device ? plan_on_device(given, &problem, told, error)
                    : open_target(given, &told->profile, error));
  TRY(in_option_words(tw_inspect(&problem, told->profile, told->plan, &told->kernel, error),
                      &given->spec, error));
  if (!output_is_stdout(given->svg)) {
    print_kernel(given, tw_profile_name(told->profile), told->kernel);
    print_candidates(given, told->kernel);
    if (given->device) print_verdicts(&told->on);
    if (given->device) print_first_choice(&problem, told);
  }
  draw_operand(told->kernel, TW_LHS, told->pictures);
  draw_operand(told->kernel, TW_RHS, told->pictures + PICTURES_PER_OPERAND);
  if (given->svg) return save_pictures(told->pictures, COUNT(told->pictures), given->svg, error);
  print_pictures(told->pictures, COUNT(told->pictures));
  return TW_OK;
}

tw_status explain_main(const options *given, tw_error *error) {
  if (given->list) {
    list_keys();
    return TW_OK;
  }
  explanation *told = calloc(1, sizeof *told);
  if (!told) return NO_MEMORY(error);
  const tw_status status = explain(given, told, error);
  tw_inspection_destroy(told->kernel);
  tw_plan_destroy(told->plan);
  tw_profile_destroy(told->profile);
  session_close(&told->on);
  free(told);
  return status;
}
