// q4_k: the head, then 128 bytes. Two groups share 32 bytes, the even one in the low nibbles.
#define codec_CODE_BITS 4
#define codec_ZERO 0

typedef struct UNPADDED {
  codec_head head;
  codec_bytes codes;
} codec_line;

INLINE codec_line codec_load(CODEC_SPACE const uchar *block, uint nth, uint alignment) {
  const uint group = nth / 32;
  const codec_line line = {codec_load_head(block, group, alignment),
                           codec_load_bytes(block + 16 + group / 2 * 32 + nth % 32, alignment)};
  return line;
}

INLINE codec_parts codec_unpack(codec_line line) {
  return codec_parts_under(line.head, codec_field(line.codes, line.head.group % 2 * 4, 15));
}
#if USES_PTX

INLINE codec_halves codec_decode_to_f16(codec_line line) {
  return codec_halves_under(line.head, codec_raise_field(line.codes, line.head.group % 2 * 4, 15));
}
#endif
