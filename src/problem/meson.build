library_sources += files(
  'annex_checks.c',
  'annexes.c',
  'codec.c',
  'complex.c',
  'dtype.c',
  'field_checks.c',
  'ggml.c',
  'ggml_bits.c',
  'problem.c',
  'region.c',
  'workload.c',
)
