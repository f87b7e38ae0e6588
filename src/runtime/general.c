#include "runtime/general.h"

#include "base/numbers.h"

// A GPU's compiler takes its time over unrolled code, of which a small block has little. A CPU's
// spends nearly as long on any tile, and a small one is many times slower.
static const char GPU_PINS[] =
    "pack=off,split_k=0,teams=1,pipeline=simple,stage_m=32,stage_n=32,stage_k=16";
static const char CPU_PINS[] = "pack=off,split_k=0,teams=1";

// The kernel that suits this shape is fair at most others.
enum { USUAL_M = 32, USUAL_N = 512, USUAL_K = 512 };

tw_criteria tw_general_criteria(const tw_criteria *call, const tw_profile *profile) {
  tw_criteria criteria = *call;
  criteria.config = tw_keyed_text_of(profile->is_cpu ? CPU_PINS : GPU_PINS);
  criteria.workspace_limit = SIZE_MAX;
  tw_workload *workload = &criteria.workload;
  workload->m = USUAL_M;
  workload->n = USUAL_N;
  workload->k = USUAL_K;
  workload->batches = workload->inner_batches = 1;
  memset(workload->repeats, 0, sizeof workload->repeats);

  tw_signature *signature = &workload->signature;
  for (tw_side side = TW_LHS; side <= TW_RHS; side++)
    signature->operands[side].alignment = tw_dtype_unit_bytes(signature->operands[side].dtype);
  signature->out.alignment =
      TW_MIN(tw_dtype_unit_bytes(signature->out.dtype), tw_dtype_unit_bytes(signature->c_dtype));
  signature->may_sum_codes = false;                                // which holds only up to some k
  signature->needs_pairs = signature->out.form != TW_NOT_COMPLEX;  // for any alpha and beta
  return criteria;
}

void tw_general_table_init(tw_general_table *table) { tw_mutex_init(&table->lock); }

void tw_general_table_release(tw_general_table *table) {
  for (size_t nth = 0; nth < table->count; nth++) tw_choice_release(table->choices[nth]);
  tw_mutex_release(&table->lock);
}

static bool serves(const tw_choice *choice, const tw_criteria *criteria) {
  const tw_signature *signature = &criteria->workload.signature;
  return memcmp(&choice->criteria.workload.signature, signature, sizeof *signature) == 0 &&
         tw_key_equal(choice->criteria.epilogue.key, criteria->epilogue.key);
}

// Under the lock. The count, if there is none.
static size_t place_of(const tw_general_table *table, const tw_criteria *criteria) {
  size_t place = 0;
  while (place < table->count && !serves(table->choices[place], criteria)) place++;
  return place;
}

// Under the lock. Overwrites `place`, and takes a reference.
static void put_first(tw_general_table *table, size_t place, tw_choice *choice) {
  memmove(table->choices + 1, table->choices, place * sizeof(tw_choice *));
  table->choices[0] = choice;
  atomic_fetch_add(&choice->references, 1);
}

tw_choice *tw_general_table_find(tw_general_table *table, const tw_criteria *criteria) {
  tw_mutex_lock(&table->lock);
  const size_t place = place_of(table, criteria);
  tw_choice *choice = place < table->count ? table->choices[place] : NULL;
  if (choice) put_first(table, place, choice);
  tw_mutex_unlock(&table->lock);
  return choice;
}

void tw_general_table_add(tw_general_table *table, tw_choice *choice) {
  tw_mutex_lock(&table->lock);
  // Another thread may have been as quick.
  const size_t place = TW_MIN(place_of(table, &choice->criteria), TW_MAX_GENERALS - 1);
  tw_choice *replaced = table->choices[place];
  table->count = TW_MAX(table->count, place + 1);
  put_first(table, place, choice);
  tw_mutex_unlock(&table->lock);
  tw_choice_release(replaced);
}
