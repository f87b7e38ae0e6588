// Each of CLBlast's routines as a Tilewright problem.
#ifndef TW_CLBLAST_ROUTINES_H
#define TW_CLBLAST_ROUTINES_H

#include "clblast/call.h"

// Checks and enqueues the call, and returns CLBlast's status code.
int tw_clblast_serve(const tw_clblast_call *call);

#endif
