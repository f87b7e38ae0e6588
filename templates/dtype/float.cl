// A floating-point type of the language.
#define codec_decode(line) (line)
#define codec_encode(values) CONVERT(CODEC_BITS, CODEC_WIDTH)(values)
