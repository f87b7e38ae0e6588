#include "runtime/overlap.h"

#include "base/random.h"
#include "unit.h"

enum { BUFFER_BYTES = 1024 };

static tw_footprint block(size_t begin, size_t run, size_t slices, size_t pitch, size_t batches,
                          size_t batch_stride) {
  return (tw_footprint){
      .begin = begin,
      .end = begin + run + (slices - 1) * pitch + (batches - 1) * batch_stride,
      .strides = {pitch, batch_stride},
      .extents = {slices, batches},
  };
}

static tw_footprint paint_random_block(uint64_t *random, bool painted[BUFFER_BYTES]) {
  const size_t begin = tw_random(random) % 40;
  const size_t run = 1 + tw_random(random) % 6;
  const size_t slices = 1 + tw_random(random) % 4;
  const size_t pitch = 4 * (1 + tw_random(random) % 4);
  const size_t batches = 1 + tw_random(random) % 3;
  const size_t batch_stride = 6 * (tw_random(random) % 12);
  for (size_t nth = 0; nth < run * slices * batches; nth++) {
    painted[begin + nth % run + nth / run % slices * pitch + nth / run / slices * batch_stride] = 1;
  }
  return block(begin, run, slices, pitch, batches, batch_stride);
}

static void blocks_that_share_a_byte_are_never_called_disjoint(void **state) {
  (void)state;
  uint64_t random = 1;
  size_t interleaved = 0;
  for (int round = 0; round < 100000; round++) {
    bool painted[2][BUFFER_BYTES] = {0};
    const tw_footprint left = paint_random_block(&random, painted[0]);
    const tw_footprint right = paint_random_block(&random, painted[1]);
    if (!tw_footprints_disjoint(&left, &right)) continue;
    interleaved += left.begin < right.end && right.begin < left.end;
    for (size_t at = left.begin; at < left.end; at++)
      assert_false(painted[0][at] && painted[1][at]);
  }
  assert_true(interleaved > 1000);
}

static void blocks_of_one_matrix_or_batch_are_disjoint(void **state) {
  (void)state;
  const tw_footprint left = block(0, 4, 10, 10, 3, 100);
  const tw_footprint right = block(4, 6, 10, 10, 3, 100);
  const tw_footprint top = block(0, 10, 4, 10, 3, 100);
  const tw_footprint bottom = block(40, 10, 6, 10, 3, 100);
  assert_true(tw_footprints_disjoint(&left, &right) && tw_footprints_disjoint(&right, &left));
  assert_true(tw_footprints_disjoint(&top, &bottom) && tw_footprints_disjoint(&bottom, &top));
  assert_false(tw_footprints_disjoint(&left, &bottom));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(blocks_that_share_a_byte_are_never_called_disjoint),
      cmocka_unit_test(blocks_of_one_matrix_or_batch_are_disjoint),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
