#include "runtime/background.h"

#include <stdlib.h>

#include "base/error.h"
#include "platform/compiler.h"
#include "runtime/dispatch.h"

static uint32_t highest_bit(uint32_t value) {
  return value ? 1U << tw_highest_bit_place(value) : 0;
}

// An attention's sizes grow with each token, so that no call would ever find its own choice. Sizes
// between the same two powers of two therefore share one more: a copy of the latest among them.
static tw_criteria neighbourhood_of(const tw_criteria *criteria) {
  tw_criteria shared = *criteria;
  shared.workload.m = highest_bit(criteria->workload.m);
  shared.workload.n = highest_bit(criteria->workload.n);
  shared.workload.k = highest_bit(criteria->workload.k);
  shared.config.key = (tw_key){.low = 1};  // that of no text, so that only this file finds it
  return shared;
}

static void remember_for(tw_context *context, const tw_criteria *criteria, const tw_choice *model) {
  tw_choice *copy = NULL;
  if (tw_choice_copy(model, criteria, &copy, NULL) != TW_OK) return;
  tw_choice_table_add(&context->choices, copy);
  tw_choice_release(copy);
}

static void fulfil(void *user, const tw_order *order) {
  tw_context *context = user;
  const tw_criteria *criteria = &order->criteria;
  tw_choice *best = NULL;
  tw_error error;
  const tw_status status = tw_dispatch(context, criteria, &best, &error);
  if (status == TW_OK) {
    const tw_criteria shared = neighbourhood_of(criteria);
    remember_for(context, &shared, best);
    tw_choice_release(best);
    return;
  }
  tw_log(&context->driver.logger, TW_LOG_WARNING, "%ux%ux%u has no kernel of its own: %s",
         criteria->workload.m, criteria->workload.n, criteria->workload.k, error.message);
  // Any other failure may pass, so the next call asks again.
  if (tw_is_refusal(status)) remember_for(context, criteria, order->general);
}

tw_status tw_dispatch_general(tw_context *context, const tw_criteria *criteria, tw_choice **general,
                              tw_error *error) {
  const tw_criteria lowered = tw_general_criteria(criteria, &context->driver.profile);
  *general = tw_general_table_find(&context->generals, &lowered);
  if (*general) return TW_OK;
  tw_choice *made = NULL;
  TW_TRY(tw_choose_portable(context, &lowered, "the general kernel", &made, error));
  if (criteria->epilogue.text) {
    const size_t size = strlen(criteria->epilogue.text) + 1;
    made->epilogue_source = malloc(size);
    if (!made->epilogue_source) {
      tw_choice_release(made);
      return TW_NO_MEMORY(error);
    }
    memcpy(made->epilogue_source, criteria->epilogue.text, size);
  }
  tw_general_table_add(&context->generals, made);
  *general = made;
  return TW_OK;
}

// NULL if there is none that can take the call.
static tw_choice *find_neighbour(tw_context *context, const tw_criteria *criteria) {
  const tw_criteria shared = neighbourhood_of(criteria);
  tw_choice *neighbour = tw_recall_choice(context, &shared);
  if (!neighbour) return NULL;
  tw_geometry geometry;
  const tw_status status = tw_geometry_within(&neighbour->kernel, &criteria->workload,
                                              criteria->workspace_limit, &geometry, NULL);
  if (status == TW_OK && geometry.workspace_bytes <= criteria->workspace_limit) return neighbour;
  tw_choice_release(neighbour);
  return NULL;
}

tw_status tw_dispatch_at_once(tw_context *context, const tw_criteria *criteria, tw_choice **choice,
                              tw_error *error) {
  *choice = tw_recall_choice(context, criteria);
  if (*choice) return TW_OK;
  tw_choice *general = NULL;
  tw_error cause;
  tw_status status = tw_dispatch_general(context, criteria, &general, &cause);
  if (status != TW_OK && tw_is_final(criteria, status)) {
    if (error) *error = cause;
    return status;
  }
  if (status == TW_OK) status = tw_backlog_start(&context->backlog, fulfil, context, &cause);
  if (status != TW_OK) {
    tw_choice_release(general);
    TW_TRY(tw_dispatch(context, criteria, choice, error));
    tw_log(&context->driver.logger, TW_LOG_WARNING, "a call has waited for its own kernel: %s",
           cause.message);
    return TW_OK;
  }
  tw_choice *neighbour = find_neighbour(context, criteria);
  tw_backlog_add(&context->backlog, criteria, general);
  if (neighbour) tw_choice_release(general);
  *choice = neighbour ? neighbour : general;
  return TW_OK;
}
