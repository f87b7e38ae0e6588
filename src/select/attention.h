// Attention's two products change size and alignment with every token, and each kernel costs a
// compile in the middle of generating text. So one kernel serves a whole range of lengths.
#ifndef TW_SELECT_ATTENTION_H
#define TW_SELECT_ATTENTION_H

#include "select/request.h"

typedef struct tw_attention {
  bool makes_scores;    // so the length is n; else it takes them, and the length is k
  bool is_short;        // so that any kernel takes as long as its launch
  uint32_t rows_a_key;  // where m grows with the length; else 0
} tw_attention;

// False for any other request, and for one that has pins or comes from a tuner.
bool tw_is_attention(const tw_request *request, tw_attention *attention);

// Lowers the scores' alignment to one of the few that have a kernel.
void tw_coarsen_alignment(const tw_attention *attention, tw_signature *signature);

// Gives the workload the nth of the sizes that stand for all those of its kind and alignment. False
// past the last.
bool tw_attention_sample(const tw_attention *attention, uint32_t nth, tw_workload *workload);

#endif
