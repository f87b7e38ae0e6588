// Pins a tiling, a loader and a plane count, and lets the selector complete the config.
// Give other config text as the argument; `tilewright explain --list` shows the keys.
#include <tilewright/tilewright.h>

#include "sample.h"

int main(int argc, char **argv) {
  static sample data;
  const opencl cl = open_device();
  upload_sample(cl, &data);

  tw_error error;
  tw_context *context;
  if (tw_context_create(cl.context, cl.device, NULL, &context, &error)) die(error.message);
  const tw_problem problem = {
      .struct_size = sizeof problem,
      .m = M,
      .n = N,
      .k = K,
      .alpha = 1,
      .a.buffer = data.a_buffer,
      .b.buffer = data.b_buffer,
      .c.buffer = data.c_buffer,
      .config = argc > 1 ? argv[1] : "lhs.tiling=ordered,lhs.loader=sync-full-ordered,planes=4",
  };

  // The plan compiles that very kernel, or says why it cannot exist.
  tw_plan *plan;
  if (tw_plan_create(context, &problem, &plan, &error)) die(error.message);
  printf("pinned:    %s\ncompleted: %s\n", problem.config, tw_plan_config(plan));
  if (tw_plan_run(plan, cl.queue, &problem, 0, NULL, NULL, &error)) die(error.message);

  const int status = finish_sample(cl, &data);
  tw_plan_destroy(plan);
  tw_context_destroy(context);
  close_device(cl);
  return status;
}
