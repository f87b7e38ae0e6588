#include "fit/survey.h"

#include "base/numbers.h"
#include "fit/list.h"
#include "generate/source.h"
#include "problem/problem.h"
#include "runtime/context.h"
#include "runtime/plan.h"
#include "select/cost.h"
#include "select/select.h"

// How much a problem needs a program. A choice is judged by its default, so that counts for more.
static const double CANDIDATE_NEED = 1;
static const double DEFAULT_NEED = 3;
static const double PINNED_NEED = 1e6;

size_t tw_profile_bytes(void) { return sizeof(tw_profile); }

tw_status tw_survey_create(const tw_profile *profile, double within, size_t candidates,
                           tw_survey **survey, tw_error *error) {
  *survey = malloc(sizeof **survey);
  if (!*survey) return TW_NO_MEMORY(error);
  **survey = (tw_survey){*profile, within, candidates};
  return TW_OK;
}

void tw_survey_destroy(tw_survey *survey) {
  if (!survey) return;
  for (size_t nth = 0; nth < survey->entry_count; nth++) {
    free((char *)survey->entries[nth].told.label);
    free(survey->entries[nth].told.trials);
  }
  free(survey->entries);
  free(survey->kernels);
  free(survey->programs);
  free(survey->sources);
  free(survey);
}

static tw_status find_kernel(tw_survey *survey, const tw_candidate *candidate, size_t *kernel,
                             tw_error *error) {
  tw_recorded_kernel wanted = {candidate->family, candidate->config};
  wanted.config.split_k = TW_MIN(wanted.config.split_k, 1);
  for (*kernel = 0; *kernel < survey->kernel_count; ++*kernel) {
    if (tw_same_kernel(&survey->kernels[*kernel].recorded, &wanted)) return TW_OK;
  }
  TW_TRY(TW_MAKE_ROOM(survey->kernels, survey->kernel_count, error));
  survey->kernels[survey->kernel_count++] = (tw_surveyed_kernel){wanted};
  return TW_OK;
}

static tw_status find_program(tw_survey *survey, const tw_signature *signature,
                              const tw_kernel *kernel, tw_trial *trial, tw_error *error) {
  for (size_t nth = 0; nth < survey->source_count; nth++) {
    const tw_known_source *known = &survey->sources[nth];
    trial->program = known->program;
    if (known->kernel == trial->kernel &&
        memcmp(&known->signature, signature, sizeof *signature) == 0)
      return TW_OK;
  }
  tw_source source;
  TW_TRY(tw_source_generate(kernel, NULL, &source, error));
  const tw_key key = tw_key_add_text(tw_key_of(source.text, source.length), source.options);
  free(source.text);
  size_t place = 0;
  while (place < survey->program_count && !tw_key_equal(survey->programs[place].source, key))
    place++;
  if (place == survey->program_count) {
    TW_TRY(TW_MAKE_ROOM(survey->programs, place, error));
    survey->programs[survey->program_count++] = (tw_surveyed_program){key, .first_place = place};
  }
  TW_TRY(TW_MAKE_ROOM(survey->sources, survey->source_count, error));
  survey->sources[survey->source_count++] = (tw_known_source){*signature, trial->kernel, place};
  trial->program = place;
  return TW_OK;
}

static tw_status add_trial(tw_surveyed_problem *problem, const tw_trial *trial, tw_error *error) {
  for (size_t nth = 0; nth < problem->trial_count; nth++) {
    tw_trial *known = &problem->trials[nth];
    if (known->kernel != trial->kernel || known->split_k != trial->split_k) continue;
    if (!known->pins) known->pins = trial->pins;
    return TW_OK;
  }
  TW_TRY(TW_MAKE_ROOM(problem->trials, problem->trial_count, error));
  problem->trials[problem->trial_count++] = *trial;
  return TW_OK;
}

// Other numbers of parts of k cost no compile.
static tw_status add_splits(tw_survey *survey, const tw_candidate *candidate, tw_trial trial,
                            tw_error *error) {
  tw_survey_entry *entry = &survey->entries[survey->entry_count - 1];
  const uint32_t chosen = candidate->config.split_k;
  const uint32_t others[] = {1, chosen == 1 ? 4 : (chosen + 1) / 2, 2 * chosen};
  trial.is_default = false;
  for (size_t nth = 0; chosen && nth < TW_COUNT(others); nth++) {
    tw_config config = candidate->config;
    config.split_k = others[nth];
    tw_kernel kernel;
    tw_geometry geometry;
    if (tw_kernel_derive(&entry->workload.signature, &config, &survey->profile, &kernel, NULL) ||
        tw_geometry_of(&kernel, &entry->workload, &geometry, NULL))
      continue;
    trial.split_k = geometry.parts;
    trial.estimate = tw_estimate(&entry->workload, &survey->profile, SIZE_MAX, &candidate->family,
                                 &kernel, false);
    if (trial.estimate > 0 && trial.estimate <= 2 * survey->within * candidate->seconds)
      TW_TRY(add_trial(&entry->told, &trial, error));
  }
  return TW_OK;
}

static tw_status add_candidate(tw_survey *survey, const tw_candidate *candidate, const char *pins,
                               double need, tw_error *error) {
  tw_survey_entry *entry = &survey->entries[survey->entry_count - 1];
  const tw_signature *signature = &entry->workload.signature;
  tw_trial trial = {.split_k = candidate->config.split_k,
                    .estimate = candidate->seconds,
                    .pins = pins,
                    .is_default = entry->told.trial_count == 0};
  tw_kernel kernel;
  TW_TRY(tw_kernel_derive(signature, &candidate->config, &survey->profile, &kernel, error));
  TW_TRY(find_kernel(survey, candidate, &trial.kernel, error));
  TW_TRY(find_program(survey, signature, &kernel, &trial, error));
  survey->programs[trial.program].need += need;
  TW_TRY(add_trial(&entry->told, &trial, error));
  tw_pins pinned;
  TW_TRY(tw_config_parse(pins, &pinned, error));
  return pinned.given.split_k ? TW_OK : add_splits(survey, candidate, trial, error);
}

static size_t place_in_family(const tw_ranking *ranking, size_t nth) {
  size_t place = 0;
  for (size_t other = 0; other < nth; other++)
    place += ranking->candidates[other].family.seed == ranking->candidates[nth].family.seed;
  return place;
}

// Each family's best, then each one's second best, and so on.
static tw_status add_rivals(tw_survey *survey, const tw_ranking *ranking, tw_error *error) {
  size_t near = 1;
  while (near < ranking->count &&
         ranking->candidates[near].seconds <= survey->within * ranking->candidates[0].seconds)
    near++;
  size_t left = TW_MIN(near, survey->candidates) - 1;
  for (size_t round = 0; left; round++) {
    for (size_t nth = 1; nth < near && left; nth++) {
      if (place_in_family(ranking, nth) != round) continue;
      TW_TRY(add_candidate(survey, &ranking->candidates[nth], NULL, CANDIDATE_NEED, error));
      left--;
    }
  }
  return TW_OK;
}

tw_status tw_survey_add(tw_survey *survey, const char *label, const tw_problem *problem,
                        bool is_pinned, tw_error *error) {
  tw_survey_entry entry = {.first_place = survey->entry_count};
  TW_TRY(tw_problem_resolve(problem, &entry.told.problem, error));
  entry.workload = tw_workload_of(&entry.told.problem);
  entry.told.problem.d = (tw_matrix){0};
  entry.told.problem.config = NULL;
  tw_ranking ranking;
  TW_TRY(tw_select_as_a_call(NULL, &entry.workload, &survey->profile, &ranking, error));
  TW_TRY(TW_MAKE_ROOM(survey->entries, survey->entry_count, error));
  entry.told.label = strdup(label);
  if (!entry.told.label) return TW_NO_MEMORY(error);
  survey->entries[survey->entry_count++] = entry;
  TW_TRY(add_candidate(survey, &ranking.candidates[0], NULL, is_pinned ? PINNED_NEED : DEFAULT_NEED,
                       error));
  return is_pinned ? TW_OK : add_rivals(survey, &ranking, error);
}

tw_status tw_survey_pin(tw_survey *survey, const char *pins, tw_error *error) {
  const tw_workload *workload = &survey->entries[survey->entry_count - 1].workload;
  tw_ranking ranking;
  TW_TRY(tw_select_as_a_call(pins, workload, &survey->profile, &ranking, error));
  return add_candidate(survey, &ranking.candidates[0], pins, PINNED_NEED, error);
}

static tw_signature unaligned(tw_signature signature) {
  signature.operands[TW_LHS].alignment = signature.operands[TW_RHS].alignment = 0;
  signature.out.alignment = 0;
  return signature;
}

static int by_types_and_layout(const void *left_entry, const void *right_entry) {
  const tw_survey_entry *left = left_entry;
  const tw_survey_entry *right = right_entry;
  const tw_signature kinds[] = {unaligned(left->workload.signature),
                                unaligned(right->workload.signature)};
  const int order = memcmp(&kinds[0], &kinds[1], sizeof *kinds);
  return order ? order : left->first_place < right->first_place ? -1 : 1;
}

static int by_need(const void *left_program, const void *right_program) {
  const tw_surveyed_program *left = left_program;
  const tw_surveyed_program *right = right_program;
  if (left->need != right->need) return left->need > right->need ? -1 : 1;
  return left->first_place < right->first_place ? -1 : 1;
}

tw_status tw_survey_close(tw_survey *survey, tw_error *error) {
  if (!survey->program_count) return TW_FAIL(error, TW_UNSUPPORTED, "no problem has a kernel");
  size_t *places = calloc(survey->program_count, sizeof *places);
  if (!places) return TW_NO_MEMORY(error);
  qsort(survey->entries, survey->entry_count, sizeof *survey->entries, by_types_and_layout);
  qsort(survey->programs, survey->program_count, sizeof *survey->programs, by_need);
  for (size_t nth = 0; nth < survey->program_count; nth++)
    places[survey->programs[nth].first_place] = nth;
  for (size_t problem = 0; problem < survey->entry_count; problem++) {
    const tw_surveyed_problem *told = &survey->entries[problem].told;
    for (size_t nth = told->trial_count; nth-- > 0;) {
      const size_t place = told->trials[nth].program = places[told->trials[nth].program];
      survey->programs[place].problem = problem;
      survey->programs[place].trial = nth;
    }
  }
  free(places);
  return TW_OK;
}

size_t tw_survey_problem_count(const tw_survey *survey) { return survey->entry_count; }

size_t tw_survey_program_count(const tw_survey *survey) { return survey->program_count; }

const tw_surveyed_problem *tw_survey_problem(const tw_survey *survey, size_t nth) {
  return &survey->entries[nth].told;
}

const tw_trial *tw_survey_user(const tw_survey *survey, size_t program, size_t *problem) {
  *problem = survey->programs[program].problem;
  return &survey->entries[*problem].told.trials[survey->programs[program].trial];
}

const char *tw_survey_family(const tw_survey *survey, const tw_trial *trial) {
  return survey->kernels[trial->kernel].recorded.family.seed->name;
}

static tw_config config_of(const tw_survey *survey, const tw_trial *trial) {
  tw_config config = survey->kernels[trial->kernel].recorded.config;
  config.split_k = trial->split_k;
  return config;
}

char *tw_survey_config(const tw_survey *survey, const tw_trial *trial) {
  const tw_config config = config_of(survey, trial);
  char text[TW_CONFIG_TEXT_CAPACITY];
  tw_config_format(&config, text);
  return strdup(text);
}

tw_status tw_survey_plan(const tw_survey *survey, size_t problem, const tw_trial *trial,
                         tw_context *context, tw_plan **plan, tw_error *error) {
  const tw_workload *workload = &survey->entries[problem].workload;
  const tw_config config = config_of(survey, trial);
  tw_kernel kernel;
  TW_TRY(tw_kernel_derive(&workload->signature, &config, &survey->profile, &kernel, error));
  const uint32_t failed = kernel.features & ~tw_guard_verify(&context->guard, kernel.features);
  if (failed) {
    return TW_FAIL(error, TW_UNSUPPORTED, "the feature %s failed its known-answer check",
                   tw_feature_name(failed));
  }
  return tw_plan_of_kernel(context, workload, &kernel, plan, error);
}
