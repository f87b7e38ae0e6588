// Plain: an element is what its type says.
typedef OPERAND_GLOBAL(line) operand_raw;

INLINE operand_raw operand_fetch(window line, bool guarded) {
  return operand_fetch_codes(line, guarded);
}

INLINE OPERAND_STAGE(line) operand_to_stage(operand_raw raw) {
#if OPERAND_DECODES_TO_F16 && !OPERAND_STAYS_PACKED
  return OPERAND_GLOBAL(decode_to_f16)(raw);
#elif OPERAND_CONVERTS
  return OPERAND_STAGE(encode)(OPERAND_GLOBAL(decode)(raw));
#else
  return raw;
#endif
}
