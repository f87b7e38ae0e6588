#include "fit/stock.h"

#include "bench/contest.h"
#include "common/fail.h"

enum { SAMPLE_ROWS = 61, SAMPLE_DEPTH = 1024, SAMPLE_SEED = 1, COPY_ALIGNMENT = 256 };

// Scales and biases get the values of an operand of their type, which serve as well for timing.
static tw_status create_sample(tw_dtype dtype, tw_reference **sample, tw_error *error) {
  const bool is_small = tw_dtype_size(dtype, 1) <= 1 || tw_dtype_block_length(dtype) > 1;
  tw_problem problem = {.struct_size = sizeof problem,
                        .m = SAMPLE_ROWS,
                        .n = SAMPLE_ROWS,
                        .k = SAMPLE_DEPTH,
                        .alpha = 1,
                        .dtype = is_small || dtype == TW_I32 ? TW_F32 : dtype,
                        .b = {.dtype = dtype == TW_I32 ? TW_F32 : dtype, .layout = TW_COL_MAJOR}};
  return tw_reference_create(&problem, TW_FILL_RANDOM, SAMPLE_SEED, sample, error);
}

static tw_status fill(const session *on, tw_dtype dtype, void *buffer, size_t size,
                      tw_error *error) {
  tw_reference *sample = NULL;
  TRY(create_sample(dtype, &sample, error));
  size_t done = 0;
  const void *bytes = tw_reference_data(sample, TW_ROLE_B, &done);
  const tw_status status = OPENCL_MEMORY.write(on, buffer, 0, bytes, MIN(done, size), error);
  tw_reference_destroy(sample);
  TRY(status);
  for (; done < size; done *= 2) {
    TRY(OPENCL_MEMORY.repeat(on, buffer, done, MIN(done, size - done), error));
  }
  return OPENCL_MEMORY.finish(on, error);
}

static tw_status provide(stock *buffers, int role, tw_dtype dtype, size_t size, tw_error *error) {
  if (buffers->dtypes[role] == dtype && buffers->sizes[role] >= size) return TW_OK;
  void **buffer = &buffers->held.buffers[role];
  if (*buffer) OPENCL_MEMORY.destroy(*buffer);
  *buffer = NULL;
  buffers->sizes[role] = 0;
  TRY(OPENCL_MEMORY.create(buffers->held.on, size, buffer, error));
  TRY(fill(buffers->held.on, dtype, *buffer, size, error));
  buffers->sizes[role] = size;
  buffers->dtypes[role] = dtype;
  return TW_OK;
}

tw_status stock_serve(stock *buffers, const session *on, const tw_problem *problem,
                      tw_error *error) {
  TRY(check_fits(on, problem, error));
  const tw_dtype dtypes[ROLE_COUNT] = {
      [TW_ROLE_A] = problem->a.dtype,
      [TW_ROLE_B] = problem->b.dtype,
      [TW_ROLE_C] = problem->c.dtype,
      [TW_ROLE_BIAS] = problem->bias.dtype,
      [TW_ROLE_A_SCALES] = problem->a_scaling.scales.dtype,
      [TW_ROLE_A_ZERO_POINTS] = problem->a_scaling.zero_points.dtype,
      [TW_ROLE_B_SCALES] = problem->b_scaling.scales.dtype,
      [TW_ROLE_B_ZERO_POINTS] = problem->b_scaling.zero_points.dtype,
  };
  operands *held = &buffers->held;
  held->on = on;
  held->memory = &OPENCL_MEMORY;
  held->problem = problem;
  size_t footprint = 0;
  for (int role = 0; role < ROLE_COUNT; role++) {
    size_t size = 0;
    TRY(tw_problem_buffer_size(problem, (tw_role)role, &size, error));
    // A copy starts at the start of a block.
    const size_t block =
        size ? tw_dtype_size(dtypes[role], tw_dtype_block_length(dtypes[role])) : 1;
    size_t step = COPY_ALIGNMENT;
    while (step % block) step += COPY_ALIGNMENT;
    held->pitches[role] = ROUND_UP(size, step);
    footprint += held->pitches[role];
  }
  held->copies = contest_copies_of(&on->info, problem, footprint);
  for (int role = 0; role < ROLE_COUNT; role++) {
    if (held->pitches[role]) {
      TRY(provide(buffers, role, dtypes[role], held->copies * held->pitches[role], error));
    } else if (held->buffers[role]) {
      OPENCL_MEMORY.destroy(held->buffers[role]);
      held->buffers[role] = NULL;
      buffers->sizes[role] = 0;
    }
  }
  return TW_OK;
}
