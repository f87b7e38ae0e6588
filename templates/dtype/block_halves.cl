// Straight to f16, two at a time. Under a high byte of 0x64 a byte reads as 1024 + its value, and
// under 0x54 its high nibble as 64 + that. 0x74 masks to both.
INLINE VECTOR(ushort, CODEC_WIDTH) codec_decode_to_f16(codec_line line) {
  codec_half_parts parts = codec_unpack_halves(line);
  // The unused bytes differ from lane to lane, or the assembler loads the constant at every use.
  const uint high_byte = (codec_CODE_BITS == 4 ? 0x74 : 0x64) | (uint)get_local_id(0) << 8;
  const uint mask = codec_CODE_BITS != 4 ? ~0U : parts.shift ? 0x54f054f0 : 0x640f640f;
  const uint excess = (parts.shift ? 0x5400 + 16 * codec_ZERO : 0x6400 + codec_ZERO) * 0x10001;
  VECTOR(uint, CODEC_PAIRS) pairs;
  UNROLL for (uint i = 0; i < CODEC_PAIRS; i++) {
    const uint pair = pick_bytes(PART(uint, parts.codes, i / 2), high_byte, i % 2 ? 0x4342 : 0x4140);
    PART(uint, pairs, i) = scale_f16_pair(pair & mask, excess, parts.factors.x, parts.factors.y);
  }
  return REINTERPRET(ushort, CODEC_WIDTH)(pairs);
}
