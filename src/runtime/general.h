// A general kernel serves one set of types, layouts and epilogue at any size, alignment and batch.
// It needs no scratch, and no vendor feature, whose trial would be a compile of its own.
#ifndef TW_RUNTIME_GENERAL_H
#define TW_RUNTIME_GENERAL_H

#include "runtime/choice.h"

enum { TW_MAX_GENERALS = 256 };

// What to select the general kernel of this call by. Nothing here needs a device.
tw_criteria tw_general_criteria(const tw_criteria *call, const tw_profile *profile);

// The general choices of a context, which no number of sizes or other programs can push out.
typedef struct tw_general_table {
  tw_mutex lock;  // held for moments only
  size_t count;
  tw_choice *choices[TW_MAX_GENERALS];  // most recently used first
} tw_general_table;

// The table starts as zeros.
void tw_general_table_init(tw_general_table *table);
void tw_general_table_release(tw_general_table *table);

// A reference, or NULL. `criteria` are from tw_general_criteria.
tw_choice *tw_general_table_find(tw_general_table *table, const tw_criteria *criteria);
// The table takes a reference of its own.
void tw_general_table_add(tw_general_table *table, tw_choice *choice);

#endif
