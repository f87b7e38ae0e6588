#include "clblast/batches.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "clblast/stand_ins.h"
#include "problem/dtype.h"
#include "runtime/opencl.h"

// The arrays that go to the device, one after another in one buffer.
typedef struct upload {
  char *bytes;
  size_t used;
  tw_array *arrays[5];
  size_t array_count;
} upload;

// Wider types come first, so that each array is aligned.
static void *add_array(upload *all, tw_array *array, tw_dtype dtype, size_t count) {
  const size_t unit = tw_dtype_unit_bytes(dtype);
  void *values = all->bytes + all->used;
  *array = (tw_array){.offset = all->used / unit, .dtype = dtype};
  all->used += count * unit;
  all->arrays[all->array_count++] = array;
  return values;
}

static void place_scalars(const tw_clblast_call *call, const void *given, tw_array *array,
                          upload *all) {
  const size_t unit = tw_dtype_unit_bytes(call->dtype);
  const bool are_equal = !memcmp(given, (const char *)given + unit, (call->batch_count - 1) * unit);
  if (are_equal) return;
  const tw_dtype dtype = call->dtype == TW_F16 ? TW_F32 : call->dtype;
  void *values = add_array(all, array, dtype, call->batch_count);
  (void)tw_convert(call->dtype, given, dtype, values, call->batch_count, NULL);
}

static size_t common_divisor(size_t left, size_t right) {
  return right ? common_divisor(right, left % right) : left;
}

// The widest stride that reaches every offset keeps whatever alignment they share.
static tw_status place_matrices(const size_t *offsets, size_t count, tw_matrix *matrix,
                                tw_index *index, upload *all, tw_error *error) {
  size_t first = offsets[0];
  size_t last = first;
  for (size_t nth = 1; nth < count; nth++) {
    first = TW_MIN(first, offsets[nth]);
    last = TW_MAX(last, offsets[nth]);
  }
  size_t stride = 0;
  for (size_t nth = 0; nth < count; nth++) stride = common_divisor(offsets[nth] - first, stride);
  matrix->offset = first;
  matrix->batch_strides[0] = stride;
  size_t in_step = 0;
  while (in_step < count && offsets[in_step] == first + in_step * stride) in_step++;
  if (in_step == count || !stride) return TW_OK;

  index->count = (last - first) / stride + 1;
  if (index->count > TW_MAX_EXTENT) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT,
                   "the offsets span %zu steps of %zu elements, above the limit of %u",
                   index->count, stride, TW_MAX_EXTENT);
  }
  int32_t *indices = add_array(all, &index->indices, TW_I32, count);
  for (size_t nth = 0; nth < count; nth++)
    indices[nth] = (int32_t)((offsets[nth] - first) / stride);
  return TW_OK;
}

static tw_status multiply(const tw_clblast_queue *queue, const tw_clblast_call *call,
                          tw_problem problem, char *room, tw_error *error) {
  const size_t count = call->batch_count;
  upload all = {.bytes = room};
  tw_indexing indexing = {.struct_size = sizeof indexing};
  place_scalars(call, call->alphas, &indexing.alphas, &all);
  place_scalars(call, call->betas, &indexing.betas, &all);
  TW_TRY(place_matrices(call->a.offsets, count, &problem.a, &indexing.a, &all, error));
  TW_TRY(place_matrices(call->b.offsets, count, &problem.b, &indexing.b, &all, error));
  TW_TRY(place_matrices(call->c.offsets, count, &problem.c, &indexing.out, &all, error));
  if (!all.used) return tw_clblast_multiply(queue, &problem, call->event, error);

  cl_int code;
  cl_mem buffer = clCreateBuffer(queue->opencl, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, all.used,
                                 all.bytes, &code);
  TW_TRY(tw_opencl_status(error, code, "clCreateBuffer"));
  for (size_t nth = 0; nth < all.array_count; nth++) all.arrays[nth]->buffer = buffer;
  problem.indexing = &indexing;
  const tw_status status = tw_clblast_multiply(queue, &problem, call->event, error);
  (void)clReleaseMemObject(buffer);
  return status;
}

tw_status tw_clblast_multiply_batch(const tw_clblast_queue *queue, const tw_clblast_call *call,
                                    const tw_problem *shape, tw_error *error) {
  const size_t scalar_bytes = TW_MAX(tw_dtype_unit_bytes(call->dtype), sizeof(float));
  char *room = calloc(call->batch_count, 2 * scalar_bytes + 3 * sizeof(int32_t));
  if (!room) return TW_NO_MEMORY(error);
  const tw_status status = multiply(queue, call, *shape, room, error);
  free(room);
  return status;
}
