// Blocks of 32 nibbles: an f16 scale, perhaps an f16 minimum, perhaps a word of fifth bits, and
// then 16 bytes. Byte j holds elements j and j + 16.
typedef struct {
  ushort scale, minimum, fifth_bits;
  uint shift, first_bit;
  codec_bytes codes;
} codec_line;

INLINE codec_line codec_load(CODEC_SPACE const uchar *block, uint nth, uint alignment) {
  const uint halves = codec_HAS_MINIMUM ? 4 : 2, word = codec_CODE_BITS == 5 ? 4 : 0;
  const codec_line line = {
      codec_load_pair(block, alignment),
      codec_HAS_MINIMUM ? codec_load_pair(block + 2, alignment) : 0x8000,  // -0
      word ? codec_load_pair(block + halves + nth / 16 * 2, alignment) : 0, nth / 16 * 4, nth % 16,
      codec_load_bytes(block + halves + word + nth % 16, min(alignment, halves))};
  return line;
}

INLINE codec_parts codec_unpack(codec_line line) {
  const codec_parts parts = {
      codec_codes_of(codec_field(line.codes, line.shift, 15), line.fifth_bits >> line.first_bit),
      codec_widen(line.scale), codec_HAS_MINIMUM ? codec_widen(line.minimum) : -0.0f};
  return parts;
}

INLINE codec_factors codec_load_factors(CODEC_SPACE const uchar *block, uint count) {
  const uint bytes = 18 + 2 * codec_HAS_MINIMUM + (codec_CODE_BITS == 5 ? 4 : 0);
  return codec_factors_in(codec_load_first_words(block, count, bytes));
}

INLINE codec_half_parts codec_unpack_halves(codec_line line) {
  const bool is_plain = codec_CODE_BITS == 4;
  return (codec_half_parts){is_plain ? line.codes : codec_unpack(line).codes,
                            is_plain ? line.shift : 0, (ushort2)(line.scale, line.minimum)};
}
