// What ggml's blocks share. A line never crosses a group of 16 elements, so it has one scale.
typedef VECTOR(uchar, CODEC_WIDTH) codec_bytes;
typedef VECTOR(int, CODEC_WIDTH) codec_codes;
typedef VECTOR(float, CODEC_WIDTH) codec_floats;

// The fields of a block are at best two bytes apart.
INLINE codec_bytes codec_load_bytes(global const uchar *from, uint alignment) {
  if (alignment >= CODEC_WIDTH) return *(global const codec_bytes *)from;
  if (alignment == 1) return VLOAD(CODEC_WIDTH)(0, from);
  codec_bytes bytes = 0;
  UNROLL for (uint i = 0; i < CODEC_WIDTH / 2; i++)
    PART(uchar2, bytes, i) = ((global const uchar2 *)from)[i];
  return bytes;
}

INLINE ushort codec_load_half(global const uchar *from, uint alignment) {
  return alignment >= 2 ? *(global const ushort *)from : as_ushort(vload2(0, from));
}

// Four at once, since some CPU drivers convert a single f16 in software.
INLINE float codec_widen(ushort bits) {
  const ushort4 four = (ushort4)(bits, 0, 0, 0);
  return vload_half4(0, (const half *)&four).x;
}

INLINE codec_codes codec_field(codec_bytes bytes, uint shift, int mask) {
  return CONVERT(int, CODEC_WIDTH)(bytes) >> (int)shift & mask;
}
