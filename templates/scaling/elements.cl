// Any scales have met the elements on their way to the tile.
#define multiply_stages tile_multiply_stages
INLINE void scale_sums(const worker *self, job work, tile_sums *sums) {}
