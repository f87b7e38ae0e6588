// A kernel chosen and built for one workload, and the table in which a warm call finds it.
#ifndef TW_RUNTIME_CHOICE_H
#define TW_RUNTIME_CHOICE_H

#include "runtime/program.h"

enum { TW_CHOICE_SETS = 1024, TW_CHOICE_WAYS = 8 };

// All that a choice depends on.
typedef struct tw_criteria {
  tw_workload workload;
  size_t workspace_limit;
  tw_keyed_text config;
  tw_keyed_text epilogue;
} tw_criteria;

uint64_t tw_criteria_hash(const tw_criteria *criteria);
bool tw_criteria_equal(const tw_criteria *left, const tw_criteria *right);

// It does not change, so whoever holds a reference reads it with no lock.
typedef struct tw_choice {
  atomic_uint references;
  tw_criteria criteria;  // of the texts, only their keys
  tw_kernel kernel;
  tw_geometry geometry;
  tw_program *program;
  const char *why;        // static text
  char *epilogue_source;  // a general choice's own copy, for compiles that outlast their call
} tw_choice;

// Builds this very kernel: it asks neither the selector nor the guard.
tw_status tw_choice_create(tw_program_table *programs, const tw_criteria *criteria,
                           const tw_kernel *kernel, const char *why, tw_choice **choice,
                           tw_error *error);
// The same kernel and program for other criteria, which the kernel must be able to serve.
tw_status tw_choice_copy(const tw_choice *model, const tw_criteria *criteria, tw_choice **choice,
                         tw_error *error);
void tw_choice_release(tw_choice *choice);

typedef struct tw_choice_slot {
  tw_choice *choice;
  uint32_t tag;
  uint32_t last_used;  // wraps round, which at worst evicts the wrong one
} tw_choice_slot;

typedef struct tw_choice_table {
  tw_mutex lock;  // held for moments only
  uint32_t tick;  // orders the uses of slots
  uint64_t hits;
  tw_choice_slot slots[TW_CHOICE_SETS][TW_CHOICE_WAYS];
} tw_choice_table;

// The table starts as zeros.
void tw_choice_table_init(tw_choice_table *table);
void tw_choice_table_release(tw_choice_table *table);
uint64_t tw_choice_table_hits(tw_choice_table *table);

// A reference to the choice that was made by these criteria, or NULL.
tw_choice *tw_choice_table_find(tw_choice_table *table, const tw_criteria *criteria);
// The table takes a reference of its own.
void tw_choice_table_add(tw_choice_table *table, tw_choice *choice);

void tw_choice_table_forget_all(tw_choice_table *table);
// Drops the choices that alone keep an evicted program in memory.
void tw_choice_table_forget_evicted(tw_choice_table *table);

#endif
