// CLBlast's checks, in its order. Returns its status code, and describes a fault in `error`.
#ifndef TW_CLBLAST_CHECKS_H
#define TW_CLBLAST_CHECKS_H

#include "clblast/call.h"

int tw_clblast_check(const tw_clblast_call *call, tw_clblast_queue *queue, tw_error *error);

#endif
