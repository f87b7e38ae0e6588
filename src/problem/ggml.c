#include "problem/ggml.h"

#include <math.h>
#include <string.h>

#include "problem/codec.h"

void tw_ggml_pack(tw_dtype dtype, const tw_ggml_block *block, uint8_t *bytes) {
  const tw_dtype_info *info = tw_dtype_info_of(dtype);
  memset(bytes, 0, info->block_bytes);
  info->ggml->pack(block, bytes);
}

// The step and the min that let the codes reach a group's extremes.
static void fit_group(const tw_ggml_format *format, const float *values, double *step,
                      double *min) {
  double lowest = 0;
  double highest = 0;
  for (int i = 0; i < format->group_elements; i++) {
    lowest = fmin(lowest, values[i]);
    highest = fmax(highest, values[i]);
  }
  *min = format->highest_min ? -lowest : 0;
  *step = format->highest_min ? (highest - lowest) / format->highest_code
                              : fmax(highest / format->highest_code, lowest / format->lowest_code);
}

static double nearest_multiple(double value, double step, int lowest, int highest) {
  return step > 0 ? fmin(fmax(nearbyint(value / step), lowest), highest) : 0;
}

static void fit_block(tw_dtype dtype, const float *values, tw_ggml_block *block) {
  const tw_ggml_format *format = tw_ggml_format_of(dtype);
  const int size = format->group_elements;
  const int groups = (int)tw_dtype_info_of(dtype)->block_elements / size;
  double steps[16];
  double mins[16];
  *block = (tw_ggml_block){0};
  for (int g = 0; g < groups; g++) {
    fit_group(format, values + g * size, &steps[g], &mins[g]);
    block->d = fmax(block->d, steps[g] / format->highest_scale);
    if (format->highest_min) block->dmin = fmax(block->dmin, mins[g] / format->highest_min);
  }
  block->d = format->round_d ? format->round_d(block->d) : tw_round_to(TW_F16, block->d);
  block->dmin = tw_round_to(TW_F16, block->dmin);
  for (int g = 0; g < groups; g++) {
    block->scales[g] = (int)nearest_multiple(steps[g], block->d, 1, format->highest_scale);
    block->mins[g] = (int)nearest_multiple(mins[g], block->dmin, 0, format->highest_min);
    const double step = block->d * block->scales[g];
    for (int i = g * size; i < (g + 1) * size; i++) {
      const double value = values[i] + block->dmin * block->mins[g];
      block->codes[i] = format->code_dtype ? tw_round_to(format->code_dtype, value / step)
                                           : nearest_multiple(value, step, format->lowest_code,
                                                              format->highest_code);
    }
  }
}

void tw_quantise(tw_dtype dtype, const float *values, size_t count, void *slice) {
  const tw_dtype_info *info = tw_dtype_info_of(dtype);
  if (info->kind != TW_KIND_BLOCK) {
    for (size_t index = 0; index < count; index++) tw_encode(dtype, slice, index, values[index]);
    return;
  }
  for (size_t nth = 0; nth < count / info->block_elements; nth++) {
    tw_ggml_block block;
    fit_block(dtype, values + nth * info->block_elements, &block);
    tw_ggml_pack(dtype, &block, (uint8_t *)slice + nth * info->block_bytes);
  }
}
