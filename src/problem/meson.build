library_sources += files(
  'codec.c',
  'dtype.c',
  'ggml.c',
  'problem.c',
  'region.c',
  'workload.c',
)
