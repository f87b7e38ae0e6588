// Fills a problem's operands. Encoding each element would take seconds on a large problem, so a
// small pool is encoded once, and pieces of it are copied in from random places.
#include "reference/host_data.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/random.h"
#include "platform/system.h"
#include "problem/codec.h"
#include "problem/ggml.h"
#include "reference/product_arrays.h"

// Pieces are a prime number of blocks long, so that they line up with no tile.
enum { POOL_BLOCKS = 8191, PIECE_BLOCKS = 509, GGML_POOL_BLOCKS = 251, GGML_PIECE_BLOCKS = 7 };
enum { POOL_BYTES = POOL_BLOCKS * sizeof(double) };

typedef struct value_range {
  double lowest, highest;
  bool whole;
} value_range;

static value_range elements_of(tw_dtype dtype, tw_fill fill) {
  value_range all = {.whole = true};
  tw_dtype_range(dtype, &all.lowest, &all.highest);
  if (fill == TW_FILL_SMALL_INTEGERS) {
    return (value_range){fmax(all.lowest, -2), fmin(all.highest, 2), true};
  }
  if (dtype == TW_I32) return (value_range){-0x1p24, 0x1p24, true};
  if (dtype == TW_E2M1) return (value_range){all.lowest, all.highest, false};
  return tw_dtype_info_of(dtype)->kind == TW_KIND_FLOAT ? (value_range){-1, 1, false} : all;
}

static value_range range_of(const tw_host_data *data, tw_role role, tw_dtype dtype) {
  // Of small integers, only these survive rounding to 8 bits under their block's scale.
  if (role <= TW_ROLE_B && dtype == TW_F32 && data->problem.precision == TW_PRECISION_I8)
    return (value_range){-1, 1, data->fill == TW_FILL_SMALL_INTEGERS};
  if (role < TW_ROLE_A_SCALES) return elements_of(dtype, data->fill);
  const tw_matrix *owner = role < TW_ROLE_B_SCALES ? &data->problem.a : &data->problem.b;
  const value_range codes = elements_of(owner->dtype, data->fill);
  if (role == TW_ROLE_A_ZERO_POINTS || role == TW_ROLE_B_ZERO_POINTS) return codes;
  if (data->fill == TW_FILL_SMALL_INTEGERS) return (value_range){1, 2, true};
  return (value_range){0.5 / codes.highest, 1 / codes.highest, false};
}

// With small integers, every value stays a whole number that even bf16 holds.
static void make_ggml_block(tw_dtype dtype, tw_fill fill, uint64_t *random, uint8_t *bytes) {
  const tw_ggml_format *format = tw_ggml_format_of(dtype);
  const uint32_t count = tw_dtype_info_of(dtype)->block_elements;
  tw_ggml_block block = {.d = (double)tw_random_between(random, 1, 2), .dmin = 1};
  if (fill == TW_FILL_RANDOM) {
    float values[TW_COUNT(block.codes)];
    for (uint32_t i = 0; i < count; i++) values[i] = (float)tw_random_real(random, -1, 1);
    tw_quantise(dtype, values, count, bytes);
    return;
  }
  const int widest_code = TW_MAX(-format->lowest_code, format->highest_code);
  const int highest_scale = TW_MIN(format->highest_scale, 3 * widest_code <= 256 ? 3 : 2);
  for (size_t g = 0; g < TW_COUNT(block.scales); g++) {
    block.scales[g] = (int)tw_random_between(random, 1, highest_scale);
    block.mins[g] = (int)tw_random_between(random, 0, format->highest_min);
  }
  for (uint32_t i = 0; i < count; i++) {
    block.codes[i] = (double)tw_random_between(random, format->lowest_code, format->highest_code);
  }
  tw_ggml_pack(dtype, &block, bytes);
}

typedef struct block_pool {
  uint8_t *bytes;
  size_t block_bytes, blocks, piece_blocks;
} block_pool;

static block_pool make_pool(const tw_host_data *data, tw_role role, tw_dtype dtype,
                            uint64_t *random, uint8_t *bytes) {
  const tw_dtype_info *info = tw_dtype_info_of(dtype);
  if (info->kind == TW_KIND_BLOCK) {
    for (size_t nth = 0; nth < GGML_POOL_BLOCKS; nth++) {
      make_ggml_block(dtype, data->fill, random, bytes + nth * info->block_bytes);
    }
    return (block_pool){bytes, info->block_bytes, GGML_POOL_BLOCKS, GGML_PIECE_BLOCKS};
  }
  const value_range range = range_of(data, role, dtype);
  for (size_t index = 0; index < POOL_BLOCKS * info->block_elements; index++) {
    const double value = tw_random_real(random, range.lowest, range.highest + range.whole);
    tw_encode(dtype, bytes, index, range.whole ? floor(value) : value);
  }
  return (block_pool){bytes, info->block_bytes, POOL_BLOCKS, PIECE_BLOCKS};
}

static void fill_run(const block_pool *pool, uint64_t *random, uint8_t *bytes, size_t length) {
  const size_t piece_bytes = pool->piece_blocks * pool->block_bytes;
  for (size_t done = 0; done < length; done += piece_bytes) {
    const size_t first = tw_random(random) % (pool->blocks - pool->piece_blocks);
    memcpy(bytes + done, pool->bytes + first * pool->block_bytes,
           TW_MIN(piece_bytes, length - done));
  }
}

static void fill_region(tw_region region, const block_pool *pool, uint64_t *random,
                        uint8_t *bytes) {
  size_t *extents = region.extents;
  const size_t *strides = region.strides;
  for (int axis = 1; axis < 4; axis++) {
    if (strides[axis] == extents[0])
      extents[0] *= extents[axis];
    else if (strides[axis] != 0)
      continue;
    extents[axis] = 1;
  }
  const size_t unit = tw_dtype_unit_bytes(region.dtype);
  for (size_t nth = 0; nth < extents[1] * extents[2] * extents[3]; nth++) {
    fill_run(pool, random, bytes + tw_region_slice(&region, nth) * unit, extents[0] * unit);
  }
}

static tw_status create_role(tw_host_data *data, tw_role role, uint64_t *random, uint8_t *scratch,
                             tw_error *error) {
  const tw_region region = tw_region_in_parts(tw_problem_region(&data->problem, role));
  if (!region.dtype || (role == TW_ROLE_D && data->result_role == TW_ROLE_C)) return TW_OK;
  size_t end = 0;
  tw_region_end(&region, &end);
  // OpenCL has no empty buffers.
  const size_t size = end ? end : sizeof(double);
  data->bytes[role] = malloc(size);
  if (!data->bytes[role]) {
    return TW_FAIL(error, TW_OUT_OF_MEMORY, "out of host memory for the %zu bytes of %s", size,
                   tw_role_name(role));
  }
  data->sizes[role] = size;
  tw_prefer_huge_pages(data->bytes[role], size);
  memset(data->bytes[role], tw_poison_byte(region.dtype), size);
  if (!end || role == TW_ROLE_D || (role == TW_ROLE_C && !tw_has_beta(&data->problem)))
    return TW_OK;
  if (role >= TW_OWN_ROLE_COUNT) {
    tw_draw_product_array(&data->problem, role, random, data->bytes[role]);
    return TW_OK;
  }
  const block_pool pool = make_pool(data, role, region.dtype, random, scratch);
  fill_region(region, &pool, random, data->bytes[role]);
  return TW_OK;
}

tw_status tw_host_data_create(const tw_problem *problem, tw_fill fill, uint64_t seed,
                              tw_host_data *data, tw_error *error) {
  tw_problem resolved;
  const tw_status checked = tw_problem_resolve(problem, &resolved, error);
  *data = (tw_host_data){.fill = fill};
  TW_TRY(checked);
  if (resolved.epilogue_source) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "the host cannot check an epilogue_source");
  }
  TW_TRY(tw_check_products_can_be_drawn(&resolved, error));
  data->problem = resolved;
  tw_annexes_adopt(&data->annexes, &data->problem);
  data->result_role = tw_problem_is_in_place(&resolved) ? TW_ROLE_C : TW_ROLE_D;
  uint8_t *scratch = calloc(1, POOL_BYTES);
  tw_status status = scratch ? TW_OK : TW_NO_MEMORY(error);
  for (tw_role role = 0; role < TW_ROLE_COUNT && status == TW_OK; role++) {
    status = create_role(data, role, &seed, scratch, error);
  }
  free(scratch);
  if (status != TW_OK) tw_host_data_release(data);
  return status;
}

void tw_host_data_release(tw_host_data *data) {
  for (tw_role role = 0; role < TW_ROLE_COUNT; role++) free(data->bytes[role]);
  *data = (tw_host_data){0};
}
