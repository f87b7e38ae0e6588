#include "slots/panels.h"

#include <string.h>

#include "base/numbers.h"
#include "slots/pack.h"

// A panel starts at a multiple of this, which keeps the alignment of even a 2-bit operand.
enum { ALIGNED_ELEMENTS = 64, COPY_ALIGNMENT = 128, MAX_LISTED_PANELS = 1 << 16 };

// More than any workspace, and small enough to add up.
static const uint64_t TOO_MANY_BYTES = 1ULL << 60;

tw_panels tw_one_panel(const tw_kernel *kernel, const tw_workload *workload) {
  const uint32_t inner = tw_or_one(workload->inner_batches);
  const bool swap = kernel->config.swap;
  const uint32_t m = workload->m * (tw_is_grouped(&workload->signature) ? workload->batches : 1);
  tw_panels panels = {
      .whole = {workload->batches / inner, inner, swap ? workload->n : m, swap ? m : workload->n},
      .count = 1};
  memcpy(panels.size, panels.whole, sizeof panels.size);
  return panels;
}

uint32_t tw_matrices_in(const tw_kernel *kernel, const tw_workload *workload, tw_side side,
                        const uint32_t size[TW_AXES]) {
  return tw_matrices_along(kernel, workload, side, TW_OUTER_BATCH, size[TW_OUTER_BATCH]) *
         tw_matrices_along(kernel, workload, side, TW_INNER_BATCH, size[TW_INNER_BATCH]);
}

uint64_t tw_packed_bytes(const tw_kernel *kernel, const tw_workload *workload, tw_side side,
                         const uint32_t size[TW_AXES]) {
  const tw_operand *operand = &kernel->operands[side];
  if (!operand->config.pack) return 0;
  const tw_packed_shape shape = tw_packed_shape_of(operand, size[TW_ROWS + side], workload->k);
  const uint64_t each = (uint64_t)tw_matrices_in(kernel, workload, side, size) *
                        tw_element_bytes(operand->global.dtype);
  if (each && shape.slices * shape.pitch > TOO_MANY_BYTES / each) return TOO_MANY_BYTES;
  return tw_round_up(shape.slices * shape.pitch * each, COPY_ALIGNMENT);
}

// Panels start at whole blocks, of the stage and of the scales.
static uint64_t step_along(const tw_kernel *kernel, tw_axis axis) {
  if (axis < TW_ROWS) return 1;
  const tw_operand_class *operand = &kernel->operands[axis - TW_ROWS].global;
  const uint32_t stage = axis == TW_ROWS ? kernel->own.stage_m : kernel->own.stage_n;
  const uint32_t scales = tw_or_one(axis == TW_ROWS ? operand->block_rows : operand->block_cols);
  const uint32_t step = stage / tw_common_divisor(stage, ALIGNED_ELEMENTS) * ALIGNED_ELEMENTS;
  return (uint64_t)(step / tw_common_divisor(step, scales)) * scales;
}

// The axis along which the larger copy can shrink, or else the smaller one; TW_AXES if neither.
static tw_axis axis_to_cut(const tw_kernel *kernel, const tw_workload *workload,
                           const tw_panels *panels) {
  const tw_side larger = tw_packed_bytes(kernel, workload, TW_RHS, panels->size) >
                         tw_packed_bytes(kernel, workload, TW_LHS, panels->size);
  for (int nth = 0; nth < 2; nth++) {
    const tw_side side = nth ? !larger : larger;
    if (!kernel->operands[side].config.pack) continue;
    for (tw_axis axis = TW_OUTER_BATCH; axis < TW_ROWS; axis++) {
      if (tw_matrices_along(kernel, workload, side, axis, panels->size[axis]) > 1) return axis;
    }
    if (panels->size[TW_ROWS + side] > step_along(kernel, TW_ROWS + side)) return TW_ROWS + side;
  }
  return TW_AXES;
}

static uint64_t count_along(const tw_panels *panels, tw_axis axis) {
  return tw_or_one((uint32_t)tw_ceil_div(panels->whole[axis], tw_or_one(panels->size[axis])));
}

bool tw_cut_panels(const tw_kernel *kernel, const tw_workload *workload, tw_panels *panels) {
  const tw_axis axis = axis_to_cut(kernel, workload, panels);
  if (axis == TW_AXES) return false;
  const uint64_t step = step_along(kernel, axis);
  const uint64_t count = count_along(panels, axis);
  const uint64_t even = tw_round_up(tw_ceil_div(panels->whole[axis], count + 1 + count / 8), step);
  panels->size[axis] = (uint32_t)TW_MIN(even, (panels->size[axis] - 1) / step * step);
  panels->count = panels->count / count * count_along(panels, axis);
  return true;
}

tw_status tw_check_panels_can_be_listed(const tw_panels *panels, tw_error *error) {
  if (panels->count <= MAX_LISTED_PANELS) return TW_OK;
  return TW_FAIL(error, TW_UNSUPPORTED,
                 "the pack cuts this problem into %llu panels, more than %d; use pack=off",
                 (unsigned long long)panels->count, MAX_LISTED_PANELS);
}

tw_panel tw_panel_at(const tw_kernel *kernel, const tw_panels *panels, uint64_t nth) {
  tw_panel panel = {
      .packs = {kernel->own.operands[TW_LHS].pack, kernel->own.operands[TW_RHS].pack}};
  memcpy(panel.size, panels->size, sizeof panel.size);
  for (int axis = TW_COLS; nth > 0 && axis >= 0; axis--) {
    panel.first[axis] = (uint32_t)(nth % count_along(panels, axis)) * panels->size[axis];
    panel.size[axis] = TW_MIN(panels->size[axis], panels->whole[axis] - panel.first[axis]);
    nth /= count_along(panels, axis);
  }
  panel.packs[TW_LHS] &= panel.first[TW_COLS] == 0;
  panel.packs[TW_RHS] &=
      panel.first[TW_ROWS] == 0 || panels->size[TW_COLS] < panels->whole[TW_COLS];
  return panel;
}
