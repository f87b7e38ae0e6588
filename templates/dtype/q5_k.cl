// q5_k: the head, 32 bytes whose bit g is a fifth bit of group g, then nibbles as in q4_k.
#define codec_CODE_BITS 5
#define codec_ZERO 0

typedef struct UNPADDED {
  codec_head head;
  codec_bytes low, high;
} codec_line;

INLINE codec_line codec_load(CODEC_SPACE const uchar *block, uint nth, uint alignment) {
  const uint group = nth / 32;
  const codec_line line = {codec_load_head(block, group, alignment),
                           codec_load_bytes(block + 48 + group / 2 * 32 + nth % 32, alignment),
                           codec_load_bytes(block + 16 + nth % 32, alignment)};
  return line;
}

INLINE codec_parts codec_unpack(codec_line line) {
  return codec_parts_under(line.head, codec_field(line.low, line.head.group % 2 * 4, 15) |
                                          codec_field(line.high, line.head.group, 1) << 4);
}
#if USES_PTX

INLINE codec_halves codec_decode_to_f16(codec_line line) {
  const uint shift = line.head.group % 2 * 4;
  return codec_halves_under(line.head, codec_raise_field(line.low, shift, 15) |
                                           codec_move_field(line.high, line.head.group, shift + 4, 1));
}
#endif
