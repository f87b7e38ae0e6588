#define codec_decode(line) codec_e2m1_values(codec_spread(line) >> 28)
