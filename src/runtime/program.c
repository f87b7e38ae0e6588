#include "runtime/program.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "runtime/context.h"

void tw_program_release(tw_program *program) {
  if (!program || atomic_fetch_sub(&program->references, 1) != 1) return;
  tw_executable_release(&program->executable);
  pthread_mutex_destroy(&program->launch_lock);
  free(program);
}

static tw_key alias_of(const tw_signature *signature, const tw_kernel *kernel,
                       const char *epilogue_source) {
  tw_config config = kernel->config;
  config.split_k = TW_MIN(config.split_k, 1);
  tw_key key = tw_key_of(signature, sizeof *signature);
  key = tw_key_add(key, &config, sizeof config);
  key = tw_key_add(key, &kernel->features, sizeof kernel->features);
  return tw_key_add_text(key, epilogue_source);
}

static bool answers_to(const tw_program *program, tw_key key) {
  for (size_t nth = 0; nth < TW_MIN(program->alias_count, TW_PROGRAM_ALIASES); nth++) {
    if (tw_key_equal(program->aliases[nth], key)) return true;
  }
  return tw_key_equal(program->source_key, key);
}

// Under the lock. Takes a reference, and waits for any thread that is building the program.
static tw_program *find(tw_context *context, tw_key key) {
  for (size_t nth = 0; nth < TW_MAX_PROGRAMS; nth++) {
    tw_program *program = context->programs[nth];
    if (!program || !answers_to(program, key)) continue;
    atomic_fetch_add(&program->references, 1);
    program->last_used = ++context->tick;
    while (!program->settled) pthread_cond_wait(&context->program_settled, &context->lock);
    context->stats.memory_hits += program->failure.status == TW_OK;
    return program;
  }
  return NULL;
}

// Under the lock. Gives the table's reference to the program that had to make room, if any.
static tw_program *insert(tw_context *context, tw_program *program) {
  tw_program **place = context->programs;
  for (size_t nth = 1; nth < TW_MAX_PROGRAMS && *place; nth++) {
    const tw_program *other = context->programs[nth];
    if (!other || other->last_used < (*place)->last_used) place = &context->programs[nth];
  }
  tw_program *evicted = *place;
  if (evicted) tw_choices_forget(context, evicted);
  atomic_fetch_add(&program->references, 1);
  program->last_used = ++context->tick;
  *place = program;
  return evicted;
}

static void settle(tw_context *context, tw_program *program) {
  const tw_status status = program->failure.status;
  pthread_mutex_lock(&context->lock);
  program->settled = true;
  // Any other failure may pass, so the next call tries again.
  const bool keep = status == TW_OK || tw_is_refusal(status);
  for (size_t nth = 0; nth < TW_MAX_PROGRAMS && !keep; nth++) {
    if (context->programs[nth] != program) continue;
    context->programs[nth] = NULL;
    atomic_fetch_sub(&program->references, 1);
  }
  pthread_cond_broadcast(&context->program_settled);
  pthread_mutex_unlock(&context->lock);
}

// NULL if there is no memory.
static tw_program *find_or_build(tw_context *context, const tw_kernel *kernel,
                                 const tw_source *source, tw_key alias) {
  tw_program *fresh = calloc(1, sizeof *fresh);
  if (!fresh) return NULL;
  atomic_init(&fresh->references, 1);
  pthread_mutex_init(&fresh->launch_lock, NULL);
  fresh->source_key = tw_source_key(context, source);

  pthread_mutex_lock(&context->lock);
  tw_program *known = find(context, fresh->source_key);
  tw_program *program = known ? known : fresh;
  tw_program *spare = known ? fresh : insert(context, fresh);
  if (!answers_to(program, alias)) {
    program->aliases[program->alias_count++ % TW_PROGRAM_ALIASES] = alias;
  }
  pthread_mutex_unlock(&context->lock);
  tw_program_release(spare);
  if (known) return known;

  tw_error failure;
  if (tw_executable_build(context, kernel, source, &fresh->executable, &failure) != TW_OK) {
    fresh->failure = failure;
  }
  settle(context, fresh);
  return fresh;
}

tw_status tw_program_get(tw_context *context, const tw_signature *signature,
                         const tw_kernel *kernel, const char *epilogue_source, tw_program **program,
                         tw_error *error) {
  const tw_key alias = alias_of(signature, kernel, epilogue_source);
  pthread_mutex_lock(&context->lock);
  tw_program *found = find(context, alias);
  pthread_mutex_unlock(&context->lock);
  if (!found) {
    tw_source source;
    TW_TRY(tw_source_generate(kernel, epilogue_source, &source, error));
    found = find_or_build(context, kernel, &source, alias);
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
