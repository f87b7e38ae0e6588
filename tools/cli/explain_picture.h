// The pictures of `explain`: grids of labelled cells, drawn in the terminal or as SVG.
#ifndef TW_CLI_EXPLAIN_PICTURE_H
#define TW_CLI_EXPLAIN_PICTURE_H

#include "slots/kernel.h"

enum {
  PICTURE_EXTENT = 32,  // cells beyond this are left out
  PICTURES_PER_OPERAND = 4,
  HUE_GOOD = 2,
  HUE_BAD = 3,
};

typedef struct cell {
  char label[12];  // "" for an empty cell
  uint32_t hue;
  bool is_pale;
} cell;

typedef struct picture {
  char title[128];
  char legend[192];
  uint32_t rows, cols;
  cell cells[PICTURE_EXTENT][PICTURE_EXTENT];
} picture;

// These take zeroed pictures, and leave one with no rows where there is nothing to draw.
void draw_tile_order(const tw_kernel *kernel, const tw_operand *operand, picture *drawn);
void draw_loading(const tw_kernel *kernel, const tw_operand *operand, picture *drawn);
void draw_store_banks(const tw_kernel *kernel, const tw_operand *operand, picture *drawn);
void draw_read_banks(const tw_kernel *kernel, const tw_operand *operand, picture *drawn);

void print_pictures(const picture *pictures, size_t count);
tw_status save_pictures(const picture *pictures, size_t count, const char *path, tw_error *error);

#endif
