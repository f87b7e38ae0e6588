#define codec_decode(line) (line)
#define codec_encode(values) CONVERT(CODEC_STORAGE, CODEC_WIDTH)(values)
