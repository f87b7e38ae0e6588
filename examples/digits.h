// An endless supply of digits to recognise: a 5 x 7 font, distorted at random, under noise.
#ifndef DIGITS_H
#define DIGITS_H

#include <math.h>
#include <stdint.h>

enum { SIDE = 16, PIXELS = SIDE * SIDE, CLASSES = 10 };

// From -1 to 1.
static inline float uniform(uint64_t *seed) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return (float)(*seed >> 40) / (1 << 23) - 1;
}

static inline float font_pixel(int digit, int x, int y) {
  static const char *const rows[7] = {
      ".###...#...###.#####...#.#####..##.#####.###..###.",
      "#...#.##..#...#...#...##.#.....#.......##...##...#",
      "#..##..#......#..#...#.#.####.#.......#.#...##...#",
      "#.#.#..#.....#....#.#..#.....#####...#...###..####",
      "##..#..#....#......######....##...#.#...#...#....#",
      "#...#..#...#...#...#...#.#...##...#.#...#...#...#.",
      ".###..###.#####.###....#..###..###..#....###..##..",
  };
  return x >= 0 && x < 5 && y >= 0 && y < 7 && rows[y][digit * 5 + x] == '#' ? 1 : 0;
}

static inline float ink_at(int digit, float x, float y) {
  const int left = (int)floorf(x);
  const int top = (int)floorf(y);
  const float right_part = x - (float)left;
  const float lower_part = y - (float)top;
  float ink = 0;
  for (int down = 0; down < 2; down++) {
    const float line = font_pixel(digit, left, top + down) * (1 - right_part) +
                       font_pixel(digit, left + 1, top + down) * right_part;
    ink += line * (down ? lower_part : 1 - lower_part);
  }
  return ink;
}

// Returns the digit that it drew.
static inline int draw_digit(uint64_t *seed, float pixels[PIXELS]) {
  const int digit = (int)((uniform(seed) + 1) * 0.5 * CLASSES);
  const float angle = 0.35F * uniform(seed);
  const float x_scale = 0.55F + 0.1F * uniform(seed);
  const float y_scale = 0.55F + 0.1F * uniform(seed);
  const float x_centre = 7.5F + 2 * uniform(seed);
  const float y_centre = 7.5F + 2 * uniform(seed);
  const float cosine = cosf(angle);
  const float sine = sinf(angle);
  for (int row = 0; row < SIDE; row++) {
    for (int col = 0; col < SIDE; col++) {
      const float x = (float)col - x_centre;
      const float y = (float)row - y_centre;
      const float ink = ink_at(digit, 2 + x_scale * (cosine * x - sine * y),
                               3 + y_scale * (sine * x + cosine * y));
      pixels[row * SIDE + col] = ink - 0.2F + 0.4F * uniform(seed);  // about 0 on average
    }
  }
  return digit;
}

#endif
