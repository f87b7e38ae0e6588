library_sources += files(
  'codec.c',
  'dtype.c',
  'ggml.c',
  'ggml_bits.c',
  'problem.c',
  'region.c',
  'workload.c',
)
