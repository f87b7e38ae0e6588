// Tiling: where a tile lies in the stage. The host compiles these too, so they are plain C.

#include "shape.cl"
#include "strided.cl"

// A variant defines an order of tiles and its inverse, with its own name for `sample`.
INLINE uint sample_to_nth_tile(stage_shape shape, place tile);
INLINE place sample_to_row_col(stage_shape shape, uint nth);
