// Row: blocks in reading order.
INLINE place schedule_block(uint nth, uint rows, uint cols, uint band) {
  return place_at(nth / cols, nth % cols);
}
