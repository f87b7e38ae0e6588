// Says which kernel a problem gets, why, and what it is made of.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "commands.h"
#include "device.h"
#include "explain_picture.h"
#include "generate/launch.h"
#include "problem/dtype.h"
#include "runtime/context.h"
#include "runtime/plan.h"
#include "select/select.h"

enum { SHOWN_CANDIDATES = 5, LIST_INDENT = 18, LIST_WIDTH = 80 };

typedef struct explanation {
  tw_profile profile;
  tw_workload workload;
  tw_pins pins;
  tw_ranking ranking;
  tw_kernel kernel;
  const char *why;
  picture pictures[2 * PICTURES_PER_OPERAND];
} explanation;

tw_status explain_check(const options *given, tw_error *error) {
  if (given->list && (given->spec.m || given->svg))
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "--list takes no --shape and no --svg");
  if (!given->list && !given->spec.m)
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "give --shape MxNxK, or --list");
  if (given->device && given->target)
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "give either --device or --target");
  return check_one_config(given, error);
}

static void list_keys(void) {
  const tw_config_key *key = NULL;
  puts("Keys of the whole kernel:");
  for (size_t nth = 0; (key = tw_config_key_at(nth)); nth++) {
    if (key->per_operand && !tw_config_key_at(nth - 1)->per_operand)
      puts("\nKeys of an operand, after lhs. or rhs., or alone for both:");
    char values[TW_CONFIG_TEXT_CAPACITY];
    tw_config_key_values(key, values);
    printf("  %-*s%s", LIST_INDENT - 2, key->name, key->help);
    size_t column = LIST_WIDTH;
    for (char *word = strtok(values, " "); word; word = strtok(NULL, " ")) {
      if (column + strlen(word) >= LIST_WIDTH) column = printf("\n%*s", LIST_INDENT + 1, "");
      column += printf(" %s", word);
    }
    putchar('\n');
  }
}

static tw_status rank(explanation *told, const tw_profile *profile, tw_error *error) {
  told->profile = *profile;
  const tw_request request = {&told->workload, profile, &told->pins,
                              .workspace_limit = TW_POOL_BYTES};
  TW_TRY(tw_select(&request, &told->ranking, error));
  const tw_candidate *best = &told->ranking.candidates[0];
  told->why = best->why;
  return tw_kernel_derive(&told->workload.signature, &best->config, profile, &told->kernel, error);
}

static tw_status choose_for_target(const options *given, explanation *told, tw_error *error) {
  tw_profile *profile = NULL;
  TW_TRY(open_target(given, &profile, error));
  const tw_status status = rank(told, profile, error);
  tw_profile_destroy(profile);
  return status;
}

// Says what the device would have run if no vendor feature had failed.
static void print_fallback(const session *on, explanation *told, uint32_t usable) {
  if (rank(told, on->profile, NULL) != TW_OK || !(told->kernel.features & ~usable)) return;
  fputs("The first choice falls back, since it needs:", stdout);
  for (uint32_t feature = 1; feature < 1U << TW_FEATURE_COUNT; feature *= 2) {
    if (feature & told->kernel.features & ~usable) printf(" %s", tw_feature_name(feature));
  }
  printf("\n  It was: %s\n", told->why);
}

// The plan has the last word: it knows the tuning file, and what the driver accepts.
static tw_status choose_on_device(const session *on, const tw_problem *problem, explanation *told,
                                  tw_error *error) {
  print_verdicts(on);
  const tw_profile usable = tw_guard_profile(&on->context->guard);
  print_fallback(on, told, usable.features);
  putchar('\n');
  TW_TRY(rank(told, &usable, error));
  tw_plan *plan = NULL;
  TW_TRY(tw_plan_create(on->context, problem, &plan, error));
  told->kernel = *tw_plan_kernel(plan);
  told->why = tw_plan_why(plan);
  tw_plan_destroy(plan);
  return TW_OK;
}

static tw_status choose(const options *given, explanation *told, tw_error *error) {
  const tw_problem problem = spec_problem(&given->spec, 0);
  tw_problem resolved;
  TW_TRY(tw_problem_resolve(&problem, &resolved, error));
  told->workload = tw_workload_of(&resolved);
  TW_TRY(tw_config_parse(problem.config, &told->pins, error));
  if (!given->device) return choose_for_target(given, told, error);
  session on;
  TW_TRY(session_open(given, &on, error));
  const tw_status status = choose_on_device(&on, &problem, told, error);
  session_close(&on);
  return status;
}

static void print_choice(const options *given, const explanation *told) {
  char text[TW_CONFIG_TEXT_CAPACITY];
  spec_format(&given->spec, text);
  printf("Problem    %s, on %s\n", text, told->profile.name);
  tw_pins_format(&told->pins, text);
  printf("Pinned     %s\n", *text ? text : "nothing");
  tw_config_format(&told->kernel.config, text);
  printf("Config     %s\nWhy        %s\n", text, told->why);
  const size_t count = told->ranking.count;
  const size_t shown = given->verbose ? count : TW_MIN(count, SHOWN_CANDIDATES);
  printf("\nThe best %zu of %zu candidates, by estimated time; nothing was measured:\n", shown,
         count);
  for (const tw_candidate *each = told->ranking.candidates; each < told->ranking.candidates + shown;
       each++) {
    char summary[KERNEL_SUMMARY_CAPACITY];
    tw_config_format(&each->config, text);
    summarise_config(text, summary);
    const bool is_chosen = memcmp(&each->config, &told->kernel.config, sizeof each->config) == 0;
    printf("%c %10.1f us  %s: %s\n", is_chosen ? '*' : ' ', each->seconds * 1e6,
           given->verbose ? text : summary, each->why);
  }
}

static void print_operand(const tw_kernel *kernel, const tw_operand *operand) {
  const tw_stage_memory_config *stage = &operand->stage;
  printf("%-11s%s", operand->name, tw_loader_name(operand->config.loader));
  if (operand->transfer == TW_TRANSFER_NONE) {
    puts(": tiles read it from global memory");
    return;
  }
  const uint32_t extents[] = {tw_elements_per_stage_along_row(stage),
                              tw_elements_per_stage_along_col(stage)};
  const bool swap = kernel->config.swap;
  printf(", transfer: %s, tasks: %u", tw_transfer_name(operand->transfer), operand->tasks);
  const uint32_t round =
      tw_loader_max_round_plane_count(operand->config.loader, stage, kernel->own.plane_dim);
  if (round) printf(", max_round_plane_count: %u", round);
  printf("\n%11s%u x %u %s in %u bytes, buffers: %u\n", "", extents[swap], extents[!swap],
         tw_dtype_info_of(stage->dtype)->name, operand->buffer_bytes, stage->num_stages);
}

static void print_resources(const explanation *told, const tw_geometry *geometry) {
  const tw_kernel *kernel = &told->kernel;
  const tw_profile *profile = &told->profile;
  const tw_launch *launch = &geometry->launches[0];
  printf("\nLaunch     work-groups: %zu, units in each: %u, parts of k: %u, workspace: %zu bytes\n",
         launch->global_size[0] * launch->global_size[1] / kernel->units, kernel->units,
         TW_MAX(geometry->parts, 1), geometry->workspace_bytes);
  printf("Local      %u of %u bytes\n", kernel->local_bytes,
         profile->features & TW_FEATURE_LARGE_LOCAL ? profile->large_local_bytes
                                                    : profile->local_bytes);
  const uint32_t registers = tw_kernel_registers(kernel);
  if (profile->is_cpu)
    printf("Registers  about %u bytes for a unit, of %u\n", registers * 4,
           profile->unit_registers * profile->vector_bytes);
  else
    printf("Registers  about %u of %u for a unit\n", registers, profile->unit_registers);
  fputs("Needs     ", stdout);
  for (uint32_t feature = 1; feature < 1U << TW_FEATURE_COUNT; feature *= 2) {
    if (feature & kernel->features) printf(" %s", tw_feature_name(feature));
  }
  puts(kernel->features ? "" : " only OpenCL 1.2");
}

static tw_status explain(const options *given, explanation *told, tw_error *error) {
  TW_TRY(choose(given, told, error));
  const tw_kernel *kernel = &told->kernel;
  tw_geometry geometry;
  TW_TRY(tw_geometry_of(kernel, &told->workload, &geometry, error));
  print_choice(given, told);
  print_resources(told, &geometry);
  for (uint32_t side = 0; side < 2; side++) {
    const tw_operand *operand = &kernel->operands[side != kernel->config.swap];
    print_operand(kernel, operand);
    picture *drawn = &told->pictures[(size_t)side * PICTURES_PER_OPERAND];
    draw_tile_order(kernel, operand, &drawn[0]);
    draw_loading(kernel, operand, &drawn[1]);
    draw_store_banks(kernel, operand, &drawn[2]);
    draw_read_banks(kernel, operand, &drawn[3]);
  }
  const size_t count = TW_COUNT(told->pictures);
  if (given->svg) return save_pictures(told->pictures, count, given->svg, error);
  print_pictures(told->pictures, count);
  return TW_OK;
}

tw_status explain_main(const options *given, tw_error *error) {
  if (given->list) {
    list_keys();
    return TW_OK;
  }
  explanation *told = calloc(1, sizeof *told);
  if (!told) return TW_NO_MEMORY(error);
  const tw_status status = explain(given, told, error);
  free(told);
  return status;
}
