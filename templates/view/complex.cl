// Complex: lines of the real matrix that `parts` describes. The window's pitch is half a slice.
#if OPERAND_IS_EXPANDED
typedef struct {
  OPERAND_GLOBAL(line) parts;
  uint signs, is_exchanged;
} operand_raw;

INLINE operand_raw operand_fetch(window line, bool guarded) {
  const uint slice = slice_of(line.at, OPERAND_COL_MAJOR), odd = slice % 2;
  // A longer line starts with a pair.
  const uint second = OPERAND_LINE == 1 ? along_of(line.at, OPERAND_COL_MAJOR) % 2 : 0;
  line.address = OPERAND_LINE == 1 ? operand_part_address(line) : line.address - (odd ? line.pitch : 0);
  const uint signs = part_signs(line.owner->sizes, slice, second);
  return (operand_raw){operand_fetch_codes(line, guarded), signs, odd};
}

INLINE OPERAND_GLOBAL(line) operand_arranged(operand_raw raw) {
#if OPERAND_LINE == 1
  return raw.signs & 1 ? -raw.parts : raw.parts;
#else
  OPERAND_GLOBAL(line) exchanged, signs;
  UNROLL for (uint i = 0; i < OPERAND_LINE; i++) {
    PART(OPERAND_GLOBAL(bits), exchanged, i) = PART(OPERAND_GLOBAL(bits), raw.parts, i ^ 1);
    PART(OPERAND_GLOBAL(bits), signs, i) = raw.signs >> i % 2 & 1 ? -1 : 1;
  }
  return (raw.is_exchanged ? exchanged : raw.parts) * signs;
#endif
}

#else
typedef OPERAND_GLOBAL(line) operand_raw;

INLINE operand_raw operand_fetch(window line, bool guarded) {
  global const OPERAND_GLOBAL(bits) *from =
      (global const OPERAND_GLOBAL(bits) *)operand_part_address(line);
  const int count = line_count(line, OPERAND_LINE, guarded);
  operand_raw parts = 0;
  UNROLL for (int i = 0; i < OPERAND_LINE; i++)
    if (i < count) PART(OPERAND_GLOBAL(bits), parts, i) = from[2 * i];
  return parts;
}

#define operand_arranged(raw) (raw)

#endif
#if OPERAND_CONVERTS
#define operand_to_stage(raw) OPERAND_STAGE(encode)(OPERAND_GLOBAL(decode)(operand_arranged(raw)))
#else
#define operand_to_stage operand_arranged
#endif
