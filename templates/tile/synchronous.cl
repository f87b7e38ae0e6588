// For a tile that reads the stages as any code does, and is done when its multiply returns.
INLINE void tile_prepare(worker *self) {}
INLINE void tile_see_stores(void) {}
INLINE void tile_wait(tile_sums *sums) {}
