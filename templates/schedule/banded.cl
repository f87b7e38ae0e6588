// Banded: `band` rows of blocks column by column, so that the blocks in flight share their operands
// in the last-level cache.
INLINE place schedule_block(uint nth, uint rows, uint cols, uint band) {
  const uint first = nth < band * cols ? 0 : nth / (band * cols) * band;
  const uint within = nth - first * cols, height = min(rows - first, band);
  return place_at(first + within % height, within / height);
}
