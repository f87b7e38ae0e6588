#include "runtime/program.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"

void tw_program_release(tw_program *program) {
  if (!program || atomic_fetch_sub(&program->references, 1) != 1) return;
  tw_executable_release(&program->executable);
  tw_mutex_release(&program->launch_lock);
  free(program);
}

void tw_program_table_init(tw_program_table *table, const tw_driver *driver) {
  table->driver = driver;
  tw_mutex_init(&table->lock);
  tw_condition_init(&table->program_settled);
}

void tw_program_table_release(tw_program_table *table) {
  for (size_t nth = 0; nth < TW_MAX_PROGRAMS; nth++) tw_program_release(table->programs[nth]);
  tw_condition_release(&table->program_settled);
  tw_mutex_release(&table->lock);
}

tw_cache_stats tw_program_table_stats(tw_program_table *table) {
  tw_mutex_lock(&table->lock);
  const tw_cache_stats stats = table->stats;
  tw_mutex_unlock(&table->lock);
  return stats;
}

static tw_key alias_of(const tw_kernel *kernel, tw_key epilogue) {
  tw_config config = kernel->config;
  config.split_k = TW_MIN(config.split_k, 1);
  tw_key key = tw_key_add(epilogue, &kernel->signature, sizeof kernel->signature);
  key = tw_key_add(key, &config, sizeof config);
  return tw_key_add(key, &kernel->features, sizeof kernel->features);
}

static bool answers_to(const tw_program *program, tw_key key) {
  for (size_t nth = 0; nth < TW_MIN(program->alias_count, TW_PROGRAM_ALIASES); nth++) {
    if (tw_key_equal(program->aliases[nth], key)) return true;
  }
  return tw_key_equal(program->source_key, key);
}

// Under the lock. Takes a reference, and waits for any thread that is building the program.
static tw_program *find(tw_program_table *table, tw_key key) {
  for (size_t nth = 0; nth < TW_MAX_PROGRAMS; nth++) {
    tw_program *program = table->programs[nth];
    if (!program || !answers_to(program, key)) continue;
    atomic_fetch_add(&program->references, 1);
    tw_program_touch(table, program);
    while (!program->settled) tw_condition_wait(&table->program_settled, &table->lock);
    table->stats.memory_hits += program->failure.status == TW_OK;
    return program;
  }
  return NULL;
}

// Under the lock. Gives the table's reference to the program that had to make room, if any.
static tw_program *insert(tw_program_table *table, tw_program *program) {
  tw_program **place = table->programs;
  for (size_t nth = 1; nth < TW_MAX_PROGRAMS && *place; nth++) {
    const tw_program *other = table->programs[nth];
    if (!other || other->last_used < (*place)->last_used) place = &table->programs[nth];
  }
  tw_program *evicted = *place;
  if (evicted) {
    evicted->evicted = true;
    table->has_evicted = true;
  }
  atomic_fetch_add(&program->references, 1);
  tw_program_touch(table, program);
  *place = program;
  return evicted;
}

static void settle(tw_program_table *table, tw_program *program, const tw_cache_stats *build) {
  const tw_status status = program->failure.status;
  tw_mutex_lock(&table->lock);
  program->settled = true;
  table->stats.disk_hits += build->disk_hits;
  table->stats.misses += build->misses;
  table->stats.compile_seconds += build->compile_seconds;
  // Any other failure may pass, so the next call tries again.
  const bool keep = status == TW_OK || tw_is_refusal(status);
  for (size_t nth = 0; nth < TW_MAX_PROGRAMS && !keep; nth++) {
    if (table->programs[nth] != program) continue;
    table->programs[nth] = NULL;
    atomic_fetch_sub(&program->references, 1);
  }
  tw_condition_wake_all(&table->program_settled);
  tw_mutex_unlock(&table->lock);
}

// NULL if there is no memory.
static tw_program *find_or_build(tw_program_table *table, const tw_kernel *kernel,
                                 const tw_source *source, tw_key alias) {
  tw_program *fresh = calloc(1, sizeof *fresh);
  if (!fresh) return NULL;
  atomic_init(&fresh->references, 1);
  tw_mutex_init(&fresh->launch_lock);
  fresh->source_key = tw_source_key(table->driver, source);

  tw_mutex_lock(&table->lock);
  tw_program *known = find(table, fresh->source_key);
  tw_program *program = known ? known : fresh;
  tw_program *spare = known ? fresh : insert(table, fresh);
  if (!answers_to(program, alias)) {
    program->aliases[program->alias_count++ % TW_PROGRAM_ALIASES] = alias;
  }
  tw_mutex_unlock(&table->lock);
  tw_program_release(spare);
  if (known) return known;

  tw_error failure;
  tw_cache_stats build = {0};
  if (tw_executable_build(table->driver, kernel, source, &fresh->executable, &build, &failure) !=
      TW_OK) {
    fresh->failure = failure;
  }
  settle(table, fresh, &build);
  return fresh;
}

tw_status tw_program_get(tw_program_table *table, const tw_kernel *kernel,
                         const tw_keyed_text *epilogue, tw_program **program, tw_error *error) {
  const tw_key alias = alias_of(kernel, epilogue->key);
  tw_mutex_lock(&table->lock);
  tw_program *found = find(table, alias);
  tw_mutex_unlock(&table->lock);
  if (!found) {
    tw_source source;
    TW_TRY(tw_source_generate(kernel, epilogue->text, &source, error));
    found = find_or_build(table, kernel, &source, alias);
    free(source.text);
    if (!found) return TW_NO_MEMORY(error);
  }
  const tw_status status = found->failure.status;
  if (status == TW_OK) {
    *program = found;
    return TW_OK;
  }
  if (error) *error = found->failure;
  tw_program_release(found);
  return status;
}
