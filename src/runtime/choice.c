#include "runtime/choice.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/error.h"
#include "runtime/context.h"

tw_status tw_choice_create(tw_context *context, const tw_question *question,
                           const tw_kernel *kernel, const char *why, tw_choice **choice,
                           tw_error *error) {
  tw_geometry geometry;
  TW_TRY(tw_geometry_of(kernel, &question->workload, &geometry, error));
  const tw_signature *signature = &question->workload.signature;
  tw_program *program = NULL;
  TW_TRY(tw_program_get(context, signature, kernel,
                        signature->has_epilogue_source ? question->epilogue_source : NULL, &program,
                        error));
  const size_t config_size = strlen(question->config) + 1;
  const size_t epilogue_size = strlen(question->epilogue_source) + 1;
  tw_choice *made = malloc(sizeof *made + config_size + epilogue_size);
  if (!made) {
    tw_program_release(program);
    return TW_NO_MEMORY(error);
  }
  atomic_init(&made->references, 1);
  made->question = *question;
  made->question.config = memcpy(made->texts, question->config, config_size);
  made->question.epilogue_source =
      memcpy(made->texts + config_size, question->epilogue_source, epilogue_size);
  made->kernel = *kernel;
  made->geometry = geometry;
  made->program = program;
  made->why = why;
  *choice = made;
  return TW_OK;
}

void tw_choice_release(tw_choice *choice) {
  if (!choice || atomic_fetch_sub(&choice->references, 1) != 1) return;
  tw_program_release(choice->program);
  free(choice);
}

static uint64_t hash_of(const tw_question *question) {
  uint64_t hash = XXH3_64bits(&question->workload, sizeof question->workload);
  hash ^= XXH3_64bits(&question->workspace_limit, sizeof question->workspace_limit);
  hash = 3 * hash + XXH3_64bits(question->config, strlen(question->config));
  return 3 * hash + XXH3_64bits(question->epilogue_source, strlen(question->epilogue_source));
}

static bool same_question(const tw_question *left, const tw_question *right) {
  return memcmp(&left->workload, &right->workload, sizeof left->workload) == 0 &&
         left->workspace_limit == right->workspace_limit &&
         strcmp(left->config, right->config) == 0 &&
         strcmp(left->epilogue_source, right->epilogue_source) == 0;
}

// Under the lock. The slot that holds the question's answer, or NULL.
static tw_choice_slot *find(tw_choice_slot *set, uint32_t tag, const tw_question *question) {
  for (tw_choice_slot *slot = set; slot < set + TW_CHOICE_WAYS; slot++) {
    if (slot->choice && slot->tag == tag && same_question(&slot->choice->question, question)) {
      return slot;
    }
  }
  return NULL;
}

static tw_choice_slot *least_recently_used(tw_choice_slot *set) {
  tw_choice_slot *oldest = set;
  for (tw_choice_slot *slot = set + 1; slot < set + TW_CHOICE_WAYS && oldest->choice; slot++) {
    if (!slot->choice || slot->last_used < oldest->last_used) oldest = slot;
  }
  return oldest;
}

// Under the lock.
static tw_choice *use(tw_context *context, tw_choice_slot *slot) {
  slot->choice->program->last_used = ++context->tick;
  slot->last_used = (uint32_t)context->tick;
  atomic_fetch_add(&slot->choice->references, 1);
  return slot->choice;
}

tw_status tw_choice_get(tw_context *context, const tw_question *question, tw_choice **choice,
                        tw_error *error) {
  const uint64_t hash = hash_of(question);
  const uint32_t tag = hash >> 32;
  tw_choice_slot *set = context->choices[hash % TW_CHOICE_SETS];
  pthread_mutex_lock(&context->lock);
  tw_choice_slot *slot = find(set, tag, question);
  if (slot) {
    *choice = use(context, slot);
    context->stats.memory_hits++;
  }
  pthread_mutex_unlock(&context->lock);
  if (slot) return TW_OK;

  tw_choice *fresh = NULL;
  TW_TRY(tw_choose(context, question, &fresh, error));
  pthread_mutex_lock(&context->lock);
  slot = find(set, tag, question);  // another thread may have been as quick
  if (!slot) slot = least_recently_used(set);
  tw_choice *evicted = slot->choice;
  *slot = (tw_choice_slot){.choice = fresh, .tag = tag};
  *choice = use(context, slot);
  pthread_mutex_unlock(&context->lock);
  tw_choice_release(evicted);
  return TW_OK;
}

void tw_choices_forget(tw_context *context, const tw_program *program) {
  for (size_t set = 0; set < TW_CHOICE_SETS; set++) {
    for (size_t way = 0; way < TW_CHOICE_WAYS; way++) {
      tw_choice *choice = context->choices[set][way].choice;
      if (!choice || (program && choice->program != program)) continue;
      context->choices[set][way].choice = NULL;
      tw_choice_release(choice);
    }
  }
}
