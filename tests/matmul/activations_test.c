// Each activation keeps to its bound at every size of argument.
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "formats.h"
#include "known_answer.h"
#include "sampling.h"
#include "unit.h"

enum { SIDE = 512, POINTS = SIDE * SIDE };

// Half of them lie evenly where the curves bend, and the others in every binade of f32.
static double point_at(size_t nth) {
  static const double SPECIALS[] = {NAN, INFINITY, -INFINITY, 0, FLT_MAX, -FLT_MAX};
  if (nth < TW_COUNT(SPECIALS)) return SPECIALS[nth];
  const double share = (double)nth / POINTS;
  if (nth % 2) return 40 * share - 20;
  return (nth % 4 ? -1 : 1) * exp2(253 * share - 126);
}

// In forms that lose nothing in the negative tail.
static long double exactly(tw_activation activation, long double x) {
  if (activation == TW_GELU) return x / 2 * erfcl(-x / sqrtl(2));
  const long double power =
      activation == TW_SILU ? x : sqrtl(8 / acosl(-1)) * (x + 0.044715L * x * x * x);
  return x / (1 + expl(-power));
}

static double bound_at(tw_dtype dtype, tw_activation activation, double x, double right) {
  const double in_f32 = 4e-6 * (fabs(x) + 0.001);
  if (dtype == TW_F32) return in_f32;
  if (dtype != TW_F64) {
    // Half a unit in the last place for the activation, and half for the rounding.
    const double half = dtype == TW_F16 ? ldexp(1, TW_MAX(ilogb(right), -14) - 11)
                                        : ldexp(1, TW_MAX(ilogb(right), -126) - 8);
    return fmax(in_f32, half) + half;
  }
  // Only silu takes x itself, and no rounded function of it, to an exponential.
  return 16 * DBL_EPSILON * fabs(activation == TW_SILU && x > -700 ? right : x);
}

// The arguments come from C, since alpha is 0.
static void assert_within_bound(const test_device *device, tw_dtype dtype, tw_activation activation,
                                const char *config) {
  host_case host = blank_case((tw_problem){.m = SIDE,
                                           .n = SIDE,
                                           .k = 1,
                                           .beta = 1,
                                           .dtype = dtype,
                                           .activation = activation,
                                           .config = config});
  for (size_t nth = 0; nth < POINTS; nth++)
    host_case_set(&host, TW_ROLE_C, 0, nth / SIDE, nth % SIDE, point_at(nth));
  device_case run;
  ASSERT_OK(device_case_create(device, &host, &run, &failure));
  ASSERT_OK(tw_matmul(device->context, device->queue, &run.problem, 0, NULL, NULL, &failure));
  uint8_t *output = test_allocate(host.arrays[TW_ROLE_C].size);
  ASSERT_OK(device_case_read_output(&run, output, &failure));
  for (size_t nth = 0; nth < POINTS; nth++) {
    const double x = format_round(dtype, point_at(nth));
    const double right = (double)exactly(activation, x);
    const double got = host_case_get(&host, TW_ROLE_C, output, 0, nth / SIDE, nth % SIDE);
    const bool is_right = isnan(right) ? isnan(got)
                          : isinf(right)
                              ? got == right
                              : fabs(got - right) <= bound_at(dtype, activation, x, right);
    if (!is_right)
      fail_msg("activation %d of %.17g is %.17g, not %.17g", activation, x, got, right);
  }
  free(output);
  device_case_release(&run);
  host_case_release(&host);
}

#define SMALL "stage_m=16,stage_n=16,split_k=0"

static void in_f32_the_error_is_a_few_millionths_of_the_argument(void **state) {
  for (tw_activation activation = TW_GELU; activation <= TW_SILU; activation++)
    assert_within_bound(*state, TW_F32, activation, SMALL);
}

static void in_16_bits_it_is_half_a_unit_in_the_last_place(void **state) {
  static const tw_dtype DTYPES[] = {TW_F16, TW_BF16};
  for (size_t nth = 0; nth < 6; nth++) {
    if (is_sampled(nth, 5))
      assert_within_bound(*state, DTYPES[nth % 2], TW_GELU + nth / 2, "tile=mma," SMALL);
  }
}

static void f64_keeps_its_precision(void **state) {
  if (!test_device_has_f64(*state)) skip();
  for (tw_activation activation = TW_GELU; activation <= TW_SILU; activation++) {
    if (is_sampled(TW_SILU - activation, 3)) assert_within_bound(*state, TW_F64, activation, SMALL);
  }
}

// Each lane has many patches, which take turns in one copy of the code.
static void a_rolled_epilogue_finds_every_patch(void **state) {
  static const char *const CONFIGS[] = {
      "tile=register,plane_dim=8,planes=1,stage_m=32,stage_n=64,stage_k=4,split_k=2",
      "tile=register,plane_dim=8,planes=2,stage_m=32,stage_n=64,stage_k=4,writer=staged,swap=on",
      "tile=mma,planes=1,stage_m=32,stage_n=48,stage_k=16,pipeline=simple,split_k=0"};
  for (size_t nth = 0; nth < TW_COUNT(CONFIGS); nth++) {
    if (!is_sampled(nth, 3)) continue;
    ASSERT_MATMUL(*state, {.m = 77,
                           .n = 141,
                           .k = 21,
                           .alpha = 0.25,
                           .beta = 1,
                           .dtype = TW_F16,
                           .c.dtype = TW_F32,
                           .bias_axis = TW_BIAS_PER_COL,
                           .activation = TW_GELU,
                           .config = CONFIGS[nth]});
  }
}

// With no C to read, a matrix tile's whole blocks take other code than those at the edges.
static void whole_blocks_and_edges_agree_on_an_activation(void **state) {
  ASSERT_MATMUL(*state, {.m = 77,
                         .n = 141,
                         .k = 21,
                         .alpha = 0.25,
                         .dtype = TW_F16,
                         .bias_axis = TW_BIAS_PER_COL,
                         .activation = TW_SILU,
                         .config = "tile=mma,planes=1,stage_m=32,stage_n=48,stage_k=16,split_k=0"});
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(in_f32_the_error_is_a_few_millionths_of_the_argument),
      cmocka_unit_test(in_16_bits_it_is_half_a_unit_in_the_last_place),
      cmocka_unit_test(f64_keeps_its_precision),
      cmocka_unit_test(a_rolled_epilogue_finds_every_patch),
      cmocka_unit_test(whole_blocks_and_edges_agree_on_an_activation),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
