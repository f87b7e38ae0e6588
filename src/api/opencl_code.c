#include <tilewright/tilewright.h>

#include "runtime/opencl.h"

tw_status tw_check_opencl(cl_int code, const char *call, tw_error *error) {
  return tw_opencl_status(error, code, call ? call : "a call");
}
