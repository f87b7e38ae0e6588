typedef CODEC_BITS codec_bits;
typedef VECTOR(CODEC_BITS, CODEC_WIDTH) codec_line;
typedef VECTOR(float, CODEC_WIDTH) codec_floats;
