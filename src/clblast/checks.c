#include "clblast/checks.h"

#include "base/numbers.h"
#include "platform/compiler.h"
#include "problem/dtype.h"
#include "runtime/opencl.h"

#define REFUSE(code, ...) (tw_describe(error, TW_INVALID_ARGUMENT, __VA_ARGS__), (code))

// In the order of their status codes.
typedef enum operand_name { A, B, C, X, Y } operand_name;
static const char *const NAMES[] = {"a", "b", "c", "x", "y"};

// One past the operand's last element, in any product. False if that overflows.
static bool find_end(const tw_clblast_call *call, const tw_clblast_operand *operand, size_t length,
                     size_t lines, size_t *end) {
  size_t start = operand->offset;
  for (size_t nth = 0; operand->offsets && nth < call->batch_count; nth++) {
    start = TW_MAX(start, operand->offsets[nth]);
  }
  size_t batches;
  return !tw_product_overflows(operand->ld, lines - 1, end) &&
         !tw_product_overflows(operand->stride, call->batch_count - 1, &batches) &&
         !tw_sum_overflows(*end, batches, end) && !tw_sum_overflows(*end, length, end) &&
         !tw_sum_overflows(*end, start, end);
}

// The operand has `lines` runs of `length` elements. A vector's elements are a line each.
static int check_buffer(const tw_clblast_call *call, const tw_clblast_operand *operand,
                        operand_name name, size_t length, size_t lines, tw_error *error) {
  size_t bytes;
  if (clGetMemObjectInfo(operand->buffer, CL_MEM_SIZE, TW_INTO(bytes)) != CL_SUCCESS) {
    return REFUSE(INVALID_MATRIX_A + (int)name, "%s is not an OpenCL buffer", NAMES[name]);
  }
  const size_t held = bytes / tw_dtype_unit_bytes(call->dtype);
  size_t end;
  if (!find_end(call, operand, length, lines, &end)) end = SIZE_MAX;
  if (end <= held) return CL_SUCCESS;
  return REFUSE(INSUFFICIENT_MEMORY_A + (int)name, "%s holds %zu elements, and the call needs %zu",
                NAMES[name], held, end);
}

static int check_ld(const tw_clblast_operand *matrix, operand_name name, size_t length,
                    tw_error *error) {
  if (matrix->ld >= length) return CL_SUCCESS;
  return REFUSE(INVALID_LD_A + (int)name, "%s_ld is %zu, but must be at least %zu", NAMES[name],
                matrix->ld, length);
}

static int check_vector(const tw_clblast_call *call, const tw_clblast_operand *vector,
                        operand_name name, size_t elements, tw_error *error) {
  if (!vector->ld) return REFUSE(INVALID_LD_A + (int)name, "%s_inc is 0", NAMES[name]);
  return check_buffer(call, vector, name, 1, elements, error);
}

static int check_gemv(const tw_clblast_call *call, tw_error *error) {
  if (!call->m || !call->n) return REFUSE(INVALID_DIMENSION, "m or n is 0");
  const size_t length = call->layout == ROW_MAJOR ? call->n : call->m;
  const size_t lines = call->layout == ROW_MAJOR ? call->m : call->n;
  const bool as_stored = call->a_transpose == AS_STORED;
  int code = check_ld(&call->a, A, length, error);
  if (!code) code = check_buffer(call, &call->a, A, length, lines, error);
  if (!code) code = check_vector(call, &call->b, X, as_stored ? call->n : call->m, error);
  if (!code) code = check_vector(call, &call->c, Y, as_stored ? call->m : call->n, error);
  return code;
}

static int check_matrices(const tw_clblast_call *call, tw_error *error) {
  const tw_clblast_operand *matrices[] = {&call->a, &call->b, &call->c};
  const int transposes[] = {call->a_transpose, call->b_transpose, AS_STORED};
  const size_t shapes[][2] = {{call->m, call->k}, {call->k, call->n}, {call->m, call->n}};
  int overlapping_lines = CL_SUCCESS;
  for (operand_name name = A; name <= C; name++) {
    const bool by_rows = tw_clblast_layout(call, transposes[name]) == TW_ROW_MAJOR;
    const size_t length = shapes[name][by_rows];
    const size_t lines = shapes[name][!by_rows];
    int code = CL_SUCCESS;
    if (call->routine != GEMM_BATCHED || name == C) {
      code = check_ld(matrices[name], name, length, error);
    } else if (lines > 1 && !overlapping_lines) {
      // CLBlast takes any ld here. Tilewright cannot, and says so only if all else is well.
      overlapping_lines = check_ld(matrices[name], name, length, error);
    }
    if (!code) code = check_buffer(call, matrices[name], name, length, lines, error);
    if (code) return code;
  }
  return overlapping_lines;
}

static int check_gemm(const tw_clblast_call *call, tw_error *error) {
  if (!call->batch_count) return REFUSE(INVALID_BATCH_COUNT, "batch_count is 0");
  if (call->routine == GEMM_STRIDED_BATCHED && !call->c.stride) {
    return REFUSE(INVALID_DIMENSION, "c_stride is 0");
  }
  if (!call->m || !call->n || !call->k) return REFUSE(INVALID_DIMENSION, "m, n or k is 0");
  if (call->routine == GEMM_BATCHED &&
      !(call->alphas && call->betas && call->a.offsets && call->b.offsets && call->c.offsets)) {
    return REFUSE(CL_INVALID_VALUE, "an array of scalars or offsets is NULL");
  }
  return check_matrices(call, error);
}

static bool find_queue(const cl_command_queue *given, tw_clblast_queue *queue) {
  if (!given) return false;
  queue->handle = *given;
  return !clGetCommandQueueInfo(*given, CL_QUEUE_CONTEXT, TW_INTO(queue->opencl)) &&
         !clGetCommandQueueInfo(*given, CL_QUEUE_DEVICE, TW_INTO(queue->device));
}

static bool has_doubles(cl_device_id device) {
  cl_device_fp_config config = 0;
  return !clGetDeviceInfo(device, CL_DEVICE_DOUBLE_FP_CONFIG, TW_INTO(config)) && config;
}

static bool is_transpose(int value) { return value >= AS_STORED && value <= CONJUGATED; }

int tw_clblast_check(const tw_clblast_call *call, tw_clblast_queue *queue, tw_error *error) {
  if (!find_queue(call->queue, queue)) {
    return REFUSE(CL_INVALID_COMMAND_QUEUE, "the queue is not valid");
  }
  if (call->routine == GEMM_TEMP_BUFFER_SIZE) {
    return call->size ? CL_SUCCESS : REFUSE(CL_INVALID_VALUE, "temp_buffer_size is NULL");
  }
  if (tw_part_dtype(call->dtype) == TW_F64 && !has_doubles(queue->device)) {
    return REFUSE(NO_DOUBLE_PRECISION, "the device has no double precision");
  }
  if (call->layout != ROW_MAJOR && call->layout != COL_MAJOR) {
    return REFUSE(CL_INVALID_VALUE, "the layout is %d, not 101 or 102", call->layout);
  }
  if (!is_transpose(call->a_transpose) || !is_transpose(call->b_transpose)) {
    return REFUSE(CL_INVALID_VALUE, "a transpose is none of 111, 112 and 113");
  }
  return call->routine == GEMV ? check_gemv(call, error) : check_gemm(call, error);
}
