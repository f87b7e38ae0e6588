// Two's complement.
#define codec_decode(line) (codec_spread(line) >> (32 - CODEC_ELEMENT_BITS))
