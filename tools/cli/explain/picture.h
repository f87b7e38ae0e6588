// The pictures of `explain`: grids of labelled cells, drawn in the terminal or as SVG.
#ifndef TW_CLI_PICTURE_H
#define TW_CLI_PICTURE_H

#include "inspect.h"

enum {
  PICTURE_EXTENT = TW_INSPECTED_EXTENT,  // cells beyond this are left out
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
  char title[256];
  char legend[192];
  uint32_t rows, cols;
  cell cells[PICTURE_EXTENT][PICTURE_EXTENT];
} picture;

// These take zeroed pictures, and leave one with no rows where there is nothing to draw.
// `heading` starts the title.
void draw_tile_order(const char *heading, const tw_inspected_operand *operand, picture *drawn);
void draw_loading(const char *heading, const tw_inspected_operand *operand, picture *drawn);
void draw_store_banks(const char *heading, const tw_inspected_operand *operand, picture *drawn);
void draw_read_banks(const char *heading, const tw_inspected_operand *operand, picture *drawn);

void print_pictures(const picture *pictures, size_t count);
tw_status save_pictures(const picture *pictures, size_t count, const char *path, tw_error *error);

#endif
