#define codec_decode(line) \
  (codec_spread(line) >> (32 - CODEC_CODE_BITS) & ((1 << CODEC_CODE_BITS) - 1))
