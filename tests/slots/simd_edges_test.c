// The simd tile and its loader read past the edge of a slice where later slices follow. Oclgrind
// watches that they stay within buffers that have no margin.
#include "base/numbers.h"
#include "harness.h"
#include "oclgrind.h"
#include "run_trial.h"
#include "unit.h"

static void nothing_is_read_past_an_operands_end(void **state) {
  static const char *const LOADERS[] = {"loader=direct", "loader=sync-full-strided",
                                        "lhs.loader=direct,rhs.loader=sync-full-strided",
                                        "loader=direct,writer=staged"};
  // Some pitches are shorter than what a tile overhangs.
  static const size_t SHAPES[][3] = {{1, 1, 11}, {7, 13, 19}, {2, 4, 1}, {5, 9, 2}, {3, 5, 1}};
  const tw_profile profile = prepare_for_trials(*state);
  for (size_t nth = 0; nth < 2 * TW_COUNT(LOADERS); nth++) {
    const bool is_transposed = nth % 2;
    const bool rhs_has_lines = !is_transposed || strstr(LOADERS[nth / 2], "sync");
    trial subject = trial_of(&profile, is_transposed ? 3 : 0);
    trial_pin(&subject, "tile=simd,tile_m=4,tile_n=8,stage_m=8,stage_n=16,stage_k=8,split_k=0");
    trial_pin(&subject, "swap=off,rhs.vector_size=%d,%s", rhs_has_lines ? 4 : 1, LOADERS[nth / 2]);
    matmul_case spec = subject.spec;
    spec.tight = true;
    spec.pitch = PITCH_GAPLESS;
    spec.problem.config = subject.pins;
    for (size_t shape = 0; shape < TW_COUNT(SHAPES); shape++) {
      spec.problem.m = SHAPES[shape][0];
      spec.problem.n = SHAPES[shape][1];
      spec.problem.k = SHAPES[shape][2];
      ASSERT_OK(run_case(*state, &spec, &failure));
      ASSERT_OK(oclgrind_check(&failure));
    }
  }
}

int main(int count, char **words) {
  (void)count;
  oclgrind_enter(words);
  const struct CMUnitTest tests[] = {cmocka_unit_test(nothing_is_read_past_an_operands_end)};
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
