// Plain: an element is what its type says.
typedef OPERAND_GLOBAL(line) operand_raw;
#define operand_fetch operand_fetch_codes
#if OPERAND_DECODES_TO_F16 && !OPERAND_KEEPS_BLOCKS
#define operand_to_stage(raw) OPERAND_GLOBAL(decode_to_f16)(raw)
#elif OPERAND_LEAVES_BLOCK_SCALES && !OPERAND_KEEPS_BLOCKS
#define operand_to_stage(raw) OPERAND_STAGE(encode)(OPERAND_GLOBAL(unscaled)(raw))
#elif OPERAND_CONVERTS
#define operand_to_stage(raw) OPERAND_STAGE(encode)(OPERAND_GLOBAL(decode)(raw))
#else
#define operand_to_stage(raw) (raw)
#endif
