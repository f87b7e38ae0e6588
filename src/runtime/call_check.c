#include "runtime/call_check.h"

#include <stdio.h>
#include <string.h>

#include "problem/dtype.h"
#include "runtime/opencl.h"
#include "runtime/overlap.h"

// Where a buffer's bytes really are.
typedef struct placement {
  cl_mem root;    // the buffer that it is part of; NULL for the caller's host memory
  size_t origin;  // in the root, or else the address
  size_t size;
  cl_mem parent;     // of a sub-buffer
  size_t in_parent;  // where it starts there
} placement;

static tw_status locate(const tw_driver *driver, const char *name, cl_mem buffer,
                        cl_mem_flags forbidden, placement *place, tw_error *error) {
  cl_context owner = NULL;
  cl_mem_object_type type = 0;
  cl_mem_flags flags = 0;
  *place = (placement){0};
  const cl_int code = clGetMemObjectInfo(buffer, CL_MEM_TYPE, TW_INTO(type));
  if (code == CL_INVALID_MEM_OBJECT || (code == CL_SUCCESS && type != CL_MEM_OBJECT_BUFFER)) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "%s is not an OpenCL buffer", name);
  }
  TW_TRY(tw_opencl_status(error, code, "clGetMemObjectInfo"));
  TW_TRY(TW_CL(error, clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, TW_INTO(owner))));
  if (owner != driver->opencl) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "%s: the buffer belongs to another OpenCL context",
                   name);
  }
  TW_TRY(TW_CL(error, clGetMemObjectInfo(buffer, CL_MEM_FLAGS, TW_INTO(flags))));
  if (flags & forbidden) {
    const bool read_only = flags & CL_MEM_READ_ONLY;
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "%s: the buffer is %s, but the call %s it", name,
                   read_only ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY",
                   read_only ? "writes" : "reads");
  }
  TW_TRY(TW_CL(error, clGetMemObjectInfo(buffer, CL_MEM_SIZE, TW_INTO(place->size))));
  cl_mem parent = NULL;
  TW_TRY(TW_CL(error, clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, TW_INTO(parent))));
  place->root = parent ? parent : buffer;
  place->parent = parent;
  if (parent) {
    TW_TRY(TW_CL(error, clGetMemObjectInfo(buffer, CL_MEM_OFFSET, TW_INTO(place->in_parent))));
    place->origin = place->in_parent;
    TW_TRY(TW_CL(error, clGetMemObjectInfo(parent, CL_MEM_FLAGS, TW_INTO(flags))));
  }
  if (flags & CL_MEM_USE_HOST_PTR) {
    void *address = NULL;
    TW_TRY(TW_CL(error, clGetMemObjectInfo(place->root, CL_MEM_HOST_PTR, TW_INTO(address))));
    place->root = NULL;
    place->origin += (uintptr_t)address;
  }
  return TW_OK;
}

static tw_footprint footprint_of(const tw_problem *problem, tw_role role, const tw_span *span,
                                 const placement *place) {
  tw_footprint footprint = {.begin = place->origin + span->begin_byte,
                            .end = place->origin + span->end_byte};
  const tw_region region = tw_problem_region(problem, role);
  for (size_t dim = 0; dim < TW_FOOTPRINT_RANK; dim++) {
    if (region.extents[dim + 1] <= 1) continue;
    footprint.extents[dim] = region.extents[dim + 1];
    footprint.strides[dim] = region.strides[dim + 1] * tw_dtype_unit_bytes(region.dtype);
  }
  return footprint;
}

// Whether each of its elements is read by the unit that then writes the output's in the same place.
static bool follows_output(const tw_call *call, tw_role role) {
  const tw_signature *signature = &call->workload.signature;
  return role == TW_ROLE_C || (role >= TW_ROLE_FIRST_ARGUMENT && !signature->out.picking &&
                               tw_lies_like_output(signature, role - TW_ROLE_FIRST_ARGUMENT));
}

static tw_status check_overlaps(const tw_call *call, tw_role roles, const tw_span *spans,
                                const placement *places, const placement *workspace,
                                const char *output_name, tw_error *error) {
  const tw_problem *problem = &call->problem;
  const tw_footprint output =
      footprint_of(problem, TW_ROLE_D, &spans[TW_ROLE_D], &places[TW_ROLE_D]);
  for (tw_role role = 0; role < roles; role++) {
    const placement *place = &places[role];
    if (place->size == 0) continue;
    const tw_footprint used = footprint_of(problem, role, &spans[role], place);
    if (workspace->size && workspace->root == place->root && workspace->origin < used.end &&
        used.begin < workspace->origin + workspace->size) {
      return TW_FAIL(error, TW_INVALID_ARGUMENT, "the workspace overlaps %s",
                     role == TW_ROLE_D ? output_name : tw_role_name(role));
    }
    if (role == TW_ROLE_D || !places[TW_ROLE_D].size || place->root != places[TW_ROLE_D].root) {
      continue;
    }
    const bool in_place = follows_output(call, role) && memcmp(&used, &output, sizeof used) == 0;
    if (in_place || tw_footprints_disjoint(&used, &output)) continue;
    return TW_FAIL(error, TW_INVALID_ARGUMENT,
                   "the output %s (bytes %zu to %zu) overlaps %s (bytes %zu to %zu), so writes "
                   "would race with reads",
                   output_name, spans[TW_ROLE_D].begin_byte, spans[TW_ROLE_D].end_byte,
                   tw_role_name(role), spans[role].begin_byte, spans[role].end_byte);
  }
  return TW_OK;
}

// OpenCL leaves it undefined to use a buffer and its sub-buffer at once, if either is written. So
// the kernel then gets the parent for both.
static tw_status reach_through_parent(tw_problem *problem, tw_role roles, const tw_span *spans,
                                      const placement *places, tw_error *error) {
  cl_mem parent = places[TW_ROLE_D].parent ? places[TW_ROLE_D].parent : spans[TW_ROLE_D].buffer;
  bool is_in_use = false;
  for (tw_role role = 0; role < roles; role++)
    is_in_use |= places[role].size && spans[role].buffer == parent;
  for (tw_role role = 0; is_in_use && role < roles; role++) {
    if (places[role].parent != parent) continue;
    if (role >= TW_OWN_ROLE_COUNT) {
      return TW_FAIL(error, TW_INVALID_ARGUMENT,
                     "%s is a sub-buffer of a buffer that the call both takes and writes, which "
                     "OpenCL leaves undefined; pass that buffer and an offset",
                     tw_role_name(role));
    }
    *tw_problem_buffer(problem, role) = parent;
    *tw_problem_offset(problem, role) +=
        places[role].in_parent / tw_dtype_unit_bytes(tw_problem_region(problem, role).dtype);
  }
  return TW_OK;
}

// Blocks that do not fit are most often those of another format, so the message names this one.
static tw_status refuse_short(const char *name, tw_dtype dtype, size_t held, size_t needed,
                              tw_error *error) {
  const tw_dtype_info *info = tw_dtype_info_of(dtype);
  char format[64] = "";
  if (info->kind == TW_KIND_BLOCK) {
    (void)snprintf(format, sizeof format, "; %s takes %u bytes for each %u elements", info->name,
                   info->block_bytes, info->block_elements);
  }
  return TW_FAIL(error, TW_INVALID_ARGUMENT,
                 "%s: the buffer is too small: it holds %zu bytes, and the problem needs %zu%s",
                 name, held, needed, format);
}

static tw_status check_role(const tw_driver *driver, tw_call *call, tw_role role, const char *name,
                            const tw_span *span, placement *place, tw_error *error) {
  const cl_mem_flags forbidden = role == TW_ROLE_D ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY;
  TW_TRY(locate(driver, name, span->buffer, forbidden, place, error));
  if (place->size < span->end_byte) {
    return refuse_short(name, tw_problem_region(&call->problem, role).dtype, place->size,
                        span->end_byte, error);
  }
  if (place->origin % TW_MAX_ALIGNMENT == 0) return TW_OK;
  const tw_dtype dtype = tw_problem_region(&call->problem, role).dtype;
  // A ggml block holds 16-bit scales, unless its size is odd.
  const tw_dtype_info *info = tw_dtype_info_of(dtype);
  const uint32_t least = info->kind == TW_KIND_BLOCK ? 2 - info->block_bytes % 2
                                                     : tw_element_bytes(tw_part_dtype(dtype));
  if (place->origin % least != 0) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT,
                   "%s: the buffer's host pointer is not a multiple of %u bytes, as %s needs", name,
                   least, info->name);
  }
  tw_signature *signature = &call->workload.signature;
  const bool lies_like_output = role >= TW_ROLE_FIRST_ARGUMENT &&
                                tw_lies_like_output(signature, role - TW_ROLE_FIRST_ARGUMENT);
  if (role > TW_ROLE_D && !lies_like_output) return TW_OK;
  tw_operand_class *class = role <= TW_ROLE_B ? &signature->operands[role] : &signature->out;
  while (place->origin % class->alignment != 0) class->alignment /= 2;
  return TW_OK;
}

tw_status tw_call_check(const tw_driver *driver, const tw_problem *problem, bool for_plan,
                        tw_call *call, tw_error *error) {
  TW_TRY(tw_problem_resolve(problem, &call->problem, error));
  call->workload = tw_workload_of(&call->problem);
  const char *output_name = problem->d.buffer || problem->d.dtype ? "d" : "c";
  tw_span spans[TW_ROLE_COUNT];
  placement places[TW_ROLE_COUNT];
  places[TW_ROLE_D] = (placement){0};
  const tw_role roles = tw_problem_spans(&call->problem, spans);
  for (tw_role role = 0; role < roles; role++) {
    const tw_span *span = &spans[role];
    places[role] = (placement){0};
    if (span->end_byte == 0) {
      if (role < TW_OWN_ROLE_COUNT) *tw_problem_buffer(&call->problem, role) = NULL;
      continue;
    }
    const char *name = role == TW_ROLE_D ? output_name : tw_role_name(role);
    if (span->buffer) {
      TW_TRY(check_role(driver, call, role, name, span, &places[role], error));
    } else if (!for_plan) {
      return TW_FAIL(error, TW_INVALID_ARGUMENT, "%s.buffer is NULL, but the call needs %zu bytes",
                     name, span->end_byte);
    }
  }
  placement workspace = {0};
  if (problem->workspace) {
    TW_TRY(locate(driver, "workspace", problem->workspace, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY,
                  &workspace, error));
    if (!workspace.root && workspace.origin % TW_WORKSPACE_ALIGNMENT != 0) {
      return TW_FAIL(error, TW_INVALID_ARGUMENT,
                     "workspace: the buffer's host pointer is not a multiple of %d bytes",
                     TW_WORKSPACE_ALIGNMENT);
    }
  }
  call->workspace_bytes = workspace.size;
  TW_TRY(check_overlaps(call, roles, spans, places, &workspace, output_name, error));
  return reach_through_parent(&call->problem, roles, spans, places, error);
}

tw_status tw_submission_check(const tw_driver *driver, tw_submission *submission, tw_error *error) {
  cl_command_queue queue = submission->queue;
  if (!queue) return TW_FAIL(error, TW_INVALID_ARGUMENT, "queue is NULL");
  cl_context owner = NULL;
  cl_device_id device = NULL;
  cl_command_queue_properties properties = 0;
  TW_TRY(TW_CL(error, clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, TW_INTO(owner))));
  TW_TRY(TW_CL(error, clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, TW_INTO(device))));
  TW_TRY(TW_CL(error, clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, TW_INTO(properties))));
  if (owner != driver->opencl || device != driver->device) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "the queue belongs to another %s",
                   owner != driver->opencl ? "OpenCL context" : "device");
  }
  submission->in_order = !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  if ((submission->wait_count == 0) != (submission->wait_list == NULL)) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "wait_count is %u, but wait_list is %s",
                   submission->wait_count, submission->wait_list ? "not NULL" : "NULL");
  }
  for (cl_uint nth = 0; nth < submission->wait_count; nth++) {
    cl_event event = submission->wait_list[nth];
    if (event) TW_TRY(TW_CL(error, clGetEventInfo(event, CL_EVENT_CONTEXT, TW_INTO(owner))));
    if (event && owner == driver->opencl) continue;
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "wait_list[%u] %s", nth,
                   event ? "belongs to another OpenCL context" : "is NULL");
  }
  return TW_OK;
}
