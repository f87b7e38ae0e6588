// An integer type of the language. Results round to the nearest even, and saturate.
#define codec_decode(line) (line)
#define codec_encode(values) JOIN(CONVERT(CODEC_STORAGE, CODEC_WIDTH), _sat_rte)(values)
