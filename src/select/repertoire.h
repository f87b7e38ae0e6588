// Each kernel costs its user a compile, and programs often change only m. So all problems that
// differ only in an m of up to 4096 choose among the same few kernels: their repertoire. That of
// attention is one kernel for many lengths.
#ifndef TW_SELECT_REPERTOIRE_H
#define TW_SELECT_REPERTOIRE_H

#include "select/request.h"

// Marks the candidates that together lose the least to the best at each size. They and their order
// must not depend on that size, nor then does the answer.
void tw_choose_repertoire(const tw_request *request, const tw_ranking *candidates,
                          bool is_chosen[TW_MAX_CANDIDATES]);

#endif
