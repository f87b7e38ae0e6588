// Column: down each column of blocks in turn.
INLINE place schedule_block(uint nth, uint rows, uint cols, uint band) {
  return place_at(nth % rows, nth / rows);
}
