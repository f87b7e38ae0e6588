// Where ggml's blocks keep their codes and their groups' factors.
#ifndef TW_PROBLEM_GGML_BITS_H
#define TW_PROBLEM_GGML_BITS_H

#include <stddef.h>
#include <stdint.h>

#include "problem/dtype.h"

// So many bits of each number in a list. The first `run` numbers take the lowest bits of `run`
// bytes, the next ones the bits above, and so on until those bytes are full.
typedef struct tw_bit_field {
  uint8_t first_byte, bits, run;
} tw_bit_field;

// A list of whole numbers in a block.
typedef struct tw_bit_list {
  tw_bit_field low, high;  // `high` may have no bits
  int excess;              // by which each is stored too large
  const int8_t *levels;    // if not NULL, what is stored is a place in this rising table
} tw_bit_list;

extern const int8_t tw_iq4_levels[16];

int tw_bits_get(const tw_bit_list *list, const uint8_t *block, size_t nth);

// These write into zeroed bytes. With levels, they store the nearest.
void tw_bits_put(const tw_bit_list *list, uint8_t *block, size_t nth, int number);
void tw_bits_put_codes(const tw_bit_list *list, uint8_t *block, const double *codes, size_t count);

// The first 16 bytes of q4_k and q5_k: d, dmin, and a 6-bit factor of each for 8 groups.
double tw_k_head_apply(const uint8_t *block, size_t group, int code);
void tw_k_head_pack(const tw_ggml_block *block, uint8_t *bytes);

#endif
