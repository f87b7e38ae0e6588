#define operand_move move_window

#if OPERAND_KEEPS_BLOCKS
INLINE window operand_open(const worker *self, region part) {
  return (window){.at = operand_in_bytes(part.at), .matrix = part.matrix};
}
#else
#define operand_open window_on
#endif
