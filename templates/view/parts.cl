// Where an element of the real matrix lies among the parts of a complex one. Two slices share each
// of that one's. Expanded, the second has every pair exchanged; else it has the imaginary parts.
INLINE ulong part_index(ulong pitch, uint slice, uint along, bool is_expanded) {
  return slice / 2 * pitch + (is_expanded ? along ^ slice % 2 : 2 * (ulong)along + slice % 2);
}

// Of an expanded operand: bit 0 says whether that element is negated, and bit 1 the next in its pair.
INLINE uint part_signs(const problem *sizes, uint slice, uint along) {
  return (uint)sizes->extras[COMPLEX_AT] >> (slice % 2 * 2 + along % 2);
}
