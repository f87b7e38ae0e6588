// No scale meets the sums while they grow.
#define multiply_stages tile_multiply_stages
