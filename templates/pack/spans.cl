// Rounds f32 to 8 bits, under a scale for each block of 32. A unit takes whole blocks, and fills up
// the last span with zeros.
INLINE void operand_pack_read(const problem *sizes, input source, local uchar *memory, uint nth) {}

INLINE void operand_round_block(const float16 *lines, global span *to, uint first_line) {
  // By their bits, so that a NaN is the largest, and reaches the sums through the scale.
  uint largest = 0;
  UNROLL for (uint i = 0; i < 32; i++) {
    const uint size = PART(uint, lines[i / 16], i % 16) & 0x7fffffff;
    largest = size > largest ? size : largest;
  }
  const float scale = as_float(largest) / 127;
  UNROLL for (uint line = 0; line < 2; line++) {
    // Adding 1.5 * 2^23 leaves the nearest whole number in the last bits.
    const int16 rounded = as_int16(as_uint16(lines[line] / scale + 0x1.8p23f) - as_uint(0x1.8p23f));
    const int16 codes = rounded < -127 ? -127 : rounded > 127 ? 127 : rounded;
    const uint4 words = as_uint4(convert_char16(codes));
    int sum = 0;
    UNROLL for (uint i = 0; i < 16; i++) sum += PART(int, codes, i);
    UNROLL for (uint word = 0; word < 4; word++)
      to->words[word][first_line + line] = PART(uint, words, word);
    to->scales[first_line + line] = scale;
    to->sums[first_line + line] = sum;
  }
}

INLINE void operand_pack_write(const problem *sizes, input source, global uchar *workspace,
    local uchar *memory, uint nth) {
  const uint spans = (sizes->k - 1) / 256 + 1, across = (spans - 1) / SQUARE_SPANS + 1;
  const uint inner = sizes->operand.inner_stride ? sizes->inner_batches : 1;
  const uint row = nth / across % sizes->m, batch = nth / across / sizes->m;
  const uint2 matrix = (uint2)(batch / inner, batch % inner);
  const ulong pitch = sizes->operand_source.pitch, step = OPERAND_SOURCE_COL_MAJOR ? pitch : 1;
  global const float *from = (global const float *)source +
      matrix_offset(sizes->operand_source, matrix) + row * (OPERAND_SOURCE_COL_MAJOR ? 1 : pitch);
  global span *to = (global span *)(
      workspace + matrix_offset(sizes->operand, matrix) + row * sizes->operand.pitch);
  const uint first = nth % across * SQUARE_SPANS, end = min(first + SQUARE_SPANS, spans) * 8;
  NO_UNROLL for (uint block = first * 8 + get_local_id(0); block < end; block += PACK_UNITS) {
    float16 lines[2] = {0, 0};
    if (block < sizes->k / 32) {
      UNROLL for (uint i = 0; i < 32; i++)
        PART(float, lines[i / 16], i % 16) = from[(block * 32 + i) * step];
    }
    operand_round_block(lines, to + block / 8, block % 8 * 2);
  }
}
