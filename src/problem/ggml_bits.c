#include "problem/ggml_bits.h"

#include <stdlib.h>

#include "platform/compiler.h"
#include "problem/codec.h"

const int8_t tw_iq4_levels[16] = {-127, -104, -83, -65, -49, -35, -22, -10,
                                  1,    13,   25,  38,  53,  69,  89,  113};

// Counted from the block's first bit. Fields and runs are powers of two, which spares a division.
static size_t first_bit(tw_bit_field field, size_t nth) {
  const size_t bit = (nth >> tw_lowest_bit_place(field.run)) * field.bits;
  return 8 * (field.first_byte + bit / 8 * field.run + (nth & (field.run - 1U))) + bit % 8;
}

static int get_field(tw_bit_field field, const uint8_t *block, size_t nth) {
  if (!field.bits) return 0;
  const size_t bit = first_bit(field, nth);
  return block[bit / 8] >> bit % 8 & ((1 << field.bits) - 1);
}

static void put_field(tw_bit_field field, uint8_t *block, size_t nth, int stored) {
  if (!field.bits) return;
  const size_t bit = first_bit(field, nth);
  block[bit / 8] |= (stored & ((1 << field.bits) - 1)) << bit % 8;
}

int tw_bits_get(const tw_bit_list *list, const uint8_t *block, size_t nth) {
  const int low = get_field(list->low, block, nth);
  const int stored = low | get_field(list->high, block, nth) << list->low.bits;
  return list->levels ? list->levels[stored] : stored - list->excess;
}

static int nearest_level(const tw_bit_list *list, int number) {
  int best = 0;
  for (int nth = 1; nth < 1 << list->low.bits; nth++) {
    if (abs(list->levels[nth] - number) < abs(list->levels[best] - number)) best = nth;
  }
  return best;
}

void tw_bits_put(const tw_bit_list *list, uint8_t *block, size_t nth, int number) {
  const int stored = list->levels ? nearest_level(list, number) : number + list->excess;
  put_field(list->low, block, nth, stored);
  put_field(list->high, block, nth, stored >> list->low.bits);
}

void tw_bits_put_codes(const tw_bit_list *list, uint8_t *block, const double *codes, size_t count) {
  for (size_t nth = 0; nth < count; nth++) tw_bits_put(list, block, nth, (int)codes[nth]);
}

double tw_k_head_apply(const uint8_t *block, size_t group, int code) {
  const uint8_t *packed = block + 4 + group % 4;
  const int scale = group < 4 ? packed[0] & 63 : (packed[8] & 15) | packed[0] >> 6 << 4;
  const int min = group < 4 ? packed[4] & 63 : packed[8] >> 4 | packed[4] >> 6 << 4;
  return tw_decode(TW_F16, block, 0) * scale * code - tw_decode(TW_F16, block, 1) * min;
}

void tw_k_head_pack(const tw_ggml_block *block, uint8_t *bytes) {
  tw_encode(TW_F16, bytes, 0, block->d);
  tw_encode(TW_F16, bytes, 1, block->dmin);
  for (int g = 0; g < 4; g++) {
    bytes[4 + g] = block->scales[g] | block->scales[g + 4] >> 4 << 6;
    bytes[8 + g] = block->mins[g] | block->mins[g + 4] >> 4 << 6;
    bytes[12 + g] = (block->scales[g + 4] & 15) | (block->mins[g + 4] & 15) << 4;
  }
}
