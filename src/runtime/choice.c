#include "runtime/choice.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/error.h"

// Takes over the reference to the program.
static tw_status assemble(const tw_criteria *criteria, const tw_kernel *kernel,
                          const tw_geometry *geometry, tw_program *program, const char *why,
                          tw_choice **choice, tw_error *error) {
  tw_choice *made = malloc(sizeof *made);
  if (!made) {
    tw_program_release(program);
    return TW_NO_MEMORY(error);
  }
  atomic_init(&made->references, 1);
  made->criteria = *criteria;
  made->criteria.config.text = made->criteria.epilogue.text = NULL;
  made->kernel = *kernel;
  made->geometry = *geometry;
  made->program = program;
  made->why = why;
  made->epilogue_source = NULL;
  *choice = made;
  return TW_OK;
}

tw_status tw_choice_create(tw_program_table *programs, const tw_criteria *criteria,
                           const tw_kernel *kernel, const char *why, tw_choice **choice,
                           tw_error *error) {
  tw_geometry geometry;
  TW_TRY(
      tw_geometry_within(kernel, &criteria->workload, criteria->workspace_limit, &geometry, error));
  tw_program *program = NULL;
  TW_TRY(tw_program_get(programs, kernel, &criteria->epilogue, &program, error));
  return assemble(criteria, kernel, &geometry, program, why, choice, error);
}

tw_status tw_choice_copy(const tw_choice *model, const tw_criteria *criteria, tw_choice **choice,
                         tw_error *error) {
  tw_geometry geometry;
  TW_TRY(tw_geometry_within(&model->kernel, &criteria->workload, criteria->workspace_limit,
                            &geometry, error));
  atomic_fetch_add(&model->program->references, 1);
  return assemble(criteria, &model->kernel, &geometry, model->program, model->why, choice, error);
}

void tw_choice_release(tw_choice *choice) {
  if (!choice || atomic_fetch_sub(&choice->references, 1) != 1) return;
  tw_program_release(choice->program);
  free(choice->epilogue_source);
  free(choice);
}

void tw_choice_table_init(tw_choice_table *table) { tw_mutex_init(&table->lock); }

void tw_choice_table_release(tw_choice_table *table) {
  tw_choice_table_forget_all(table);
  tw_mutex_release(&table->lock);
}

uint64_t tw_choice_table_hits(tw_choice_table *table) {
  tw_mutex_lock(&table->lock);
  const uint64_t hits = table->hits;
  tw_mutex_unlock(&table->lock);
  return hits;
}

uint64_t tw_criteria_hash(const tw_criteria *criteria) {
  uint64_t hash = XXH3_64bits(&criteria->workload, sizeof criteria->workload);
  hash ^= XXH3_64bits(&criteria->workspace_limit, sizeof criteria->workspace_limit);
  return 3 * (3 * hash + criteria->config.key.low) + criteria->epilogue.key.low;
}

bool tw_criteria_equal(const tw_criteria *left, const tw_criteria *right) {
  return memcmp(&left->workload, &right->workload, sizeof left->workload) == 0 &&
         left->workspace_limit == right->workspace_limit &&
         tw_key_equal(left->config.key, right->config.key) &&
         tw_key_equal(left->epilogue.key, right->epilogue.key);
}

// Under the lock. The slot that holds the choice by these criteria, or NULL.
static tw_choice_slot *find(tw_choice_slot *set, uint32_t tag, const tw_criteria *criteria) {
  for (tw_choice_slot *slot = set; slot < set + TW_CHOICE_WAYS; slot++) {
    if (slot->choice && slot->tag == tag && tw_criteria_equal(&slot->choice->criteria, criteria)) {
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

tw_choice *tw_choice_table_find(tw_choice_table *table, const tw_criteria *criteria) {
  const uint64_t hash = tw_criteria_hash(criteria);
  tw_choice *choice = NULL;
  tw_mutex_lock(&table->lock);
  tw_choice_slot *slot = find(table->slots[hash % TW_CHOICE_SETS], hash >> 32, criteria);
  if (slot) {
    choice = slot->choice;
    atomic_fetch_add(&choice->references, 1);
    slot->last_used = ++table->tick;
    table->hits++;
  }
  tw_mutex_unlock(&table->lock);
  return choice;
}

void tw_choice_table_add(tw_choice_table *table, tw_choice *choice) {
  const uint64_t hash = tw_criteria_hash(&choice->criteria);
  const uint32_t tag = hash >> 32;
  tw_choice_slot *set = table->slots[hash % TW_CHOICE_SETS];
  atomic_fetch_add(&choice->references, 1);
  tw_mutex_lock(&table->lock);
  tw_choice_slot *slot =
      find(set, tag, &choice->criteria);  // another thread may have been as quick
  if (!slot) slot = least_recently_used(set);
  tw_choice *replaced = slot->choice;
  *slot = (tw_choice_slot){.choice = choice, .tag = tag, .last_used = ++table->tick};
  tw_mutex_unlock(&table->lock);
  tw_choice_release(replaced);
}

// The driver may take its time to release a program, so that happens outside the lock.
static void forget(tw_choice_table *table, bool all) {
  for (size_t set = 0; set < TW_CHOICE_SETS; set++) {
    tw_choice *forgotten[TW_CHOICE_WAYS] = {0};
    tw_mutex_lock(&table->lock);
    for (size_t way = 0; way < TW_CHOICE_WAYS; way++) {
      tw_choice_slot *slot = &table->slots[set][way];
      if (!slot->choice || !(all || slot->choice->program->evicted)) continue;
      forgotten[way] = slot->choice;
      slot->choice = NULL;
    }
    tw_mutex_unlock(&table->lock);
    for (size_t way = 0; way < TW_CHOICE_WAYS; way++) tw_choice_release(forgotten[way]);
  }
}

void tw_choice_table_forget_all(tw_choice_table *table) { forget(table, true); }

void tw_choice_table_forget_evicted(tw_choice_table *table) { forget(table, false); }
