typedef CODEC_STORAGE codec_bits;
typedef VECTOR(CODEC_STORAGE, CODEC_WIDTH) codec_line;
typedef VECTOR(float, CODEC_WIDTH) codec_floats;
