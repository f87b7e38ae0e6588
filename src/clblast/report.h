// What TILEWRIGHT_CLBLAST_LOG=1 prints: that the layer has loaded, why a call fails, and at exit
// how many it has served.
#ifndef TW_CLBLAST_REPORT_H
#define TW_CLBLAST_REPORT_H

#include "clblast/call.h"

// For a context's options; NULL if the log is off.
tw_log_function tw_clblast_log_function(void);

// `error` counts only if `code` is not CL_SUCCESS.
void tw_clblast_record(tw_clblast_routine routine, int code, const tw_error *error);

#endif
