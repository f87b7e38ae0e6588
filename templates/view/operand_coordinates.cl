#define operand_move move_window

INLINE window operand_open(const worker *self, region part) {
#if OPERAND_KEEPS_BLOCKS
  return (window){.at = operand_in_bytes(part.at), .matrix = part.matrix};
#else
  return (window){.at = part.at, .matrix = part.matrix};
#endif
}
